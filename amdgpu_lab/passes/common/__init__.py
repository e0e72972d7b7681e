"""Rules of the target that several passes need."""
