"""The Lessons page, and the bar that follows a lesson to the other pages."""
