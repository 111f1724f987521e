def test_a_move_that_was_cancelled_on_its_way_is_made_again(app):
    page = app("data")
    page.session_state["going-to"] = "inside"  # as `go_to` leaves it, when the old page reruns
    assert page.run().title[0].value == "Inside the network"
    assert "going-to" not in page.session_state
