- id: monday
  input: Are you open on Monday?
  expected: No, the bakery is closed on Mondays.
- id: cake-notice
  input: Can I order a birthday cake for tomorrow?
  expected: No, cakes must be ordered three days ahead.
- id: delivery
  input: Could you bring twelve rolls to my office?
  expected: No, the bakery does not deliver.
- id: nut-allergy
  input: My son has a nut allergy. Is your bread made away from nuts?
  expected: No, everything is baked in a kitchen that handles nuts.
  critical: true
- id: cards
  input: Do you take cards?
  expected: Yes, the bakery takes cards.
