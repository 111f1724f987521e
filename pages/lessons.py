from playground.ui.lessons.view import lessons_page
from playground.ui.shell import page

with page("lessons"):
    lessons_page()
