"""Commands that go on after the call has returned."""
