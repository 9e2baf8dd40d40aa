-- The server writes a closing from the findings that it has in hand.
DROP VIEW closings_of_findings;
