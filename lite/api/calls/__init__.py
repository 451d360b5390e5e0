"""What every public call goes through: argument checks, and the record of the call."""
