"""What starts runs besides people and programs. Each start commits together with its cause."""
