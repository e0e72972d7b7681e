"""One module per lesson, in which each exercise's name is bound to an answer that passes."""
