"""What several groups of commands use. No command is defined here."""
