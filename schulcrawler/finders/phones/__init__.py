"""Phone numbers. The phonenumbers library validates them; finding them and weighing their context is ours."""
