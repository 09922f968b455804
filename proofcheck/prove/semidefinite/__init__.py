"""Certificates that a semidefinite program proposes. Nothing here is trusted: `logic/certificates.py` checks them."""
