"""One module per lesson. `docs/exercises.md` says how to add an exercise."""
