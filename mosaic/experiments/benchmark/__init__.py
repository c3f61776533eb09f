"""Any learners on every child, on one profile, beside three references."""
