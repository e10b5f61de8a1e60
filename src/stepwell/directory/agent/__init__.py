"""The whole pipeline, replaced by the operator's command or endpoint. Its word is checked too."""
