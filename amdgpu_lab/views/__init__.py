"""Tables, plots and widgets."""
