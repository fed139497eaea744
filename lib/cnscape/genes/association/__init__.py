"""Features against groups, each other, expression and survival."""
