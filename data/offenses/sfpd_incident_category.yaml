# The San Francisco Police Department's "Incident Category", with its misspellings.
# The tiers are model-labelled, after the paper's Chicago tiers. Sex Offense is violent here, since the feed
# has very few rows under Rape.
homicide:
  - Homicide
other_violent:
  - Assault
  - Human Trafficking (A), Commercial Sex Acts
  - Human Trafficking (B), Involuntary Servitude
  - Human Trafficking, Commercial Sex Acts
  - Rape
  - Robbery
  - Sex Offense
property:
  - Arson
  - Burglary
  - Embezzlement
  - Forgery And Counterfeiting
  - Fraud
  - Larceny Theft
  - Malicious Mischief
  - Motor Vehicle Theft
  - Motor Vehicle Theft?
  - Stolen Property
  - Vandalism
discretionary:
  - Civil Sidewalks
  - Disorderly Conduct
  - Drug Offense
  - Drug Violation
  - Gambling
  - Liquor Laws
  - Prostitution
  - Weapons Carrying Etc
  - Weapons Offence
  - Weapons Offense
# Counted as incidents, in none of the four tiers.
other:
  - Case Closure
  - Courtesy Report
  - Fire Report
  - Lost Property
  - Miscellaneous Investigation
  - Missing Person
  - Non-Criminal
  - Offences Against The Family And Children
  - Other
  - Other Miscellaneous
  - Other Offenses
  - Recovered Vehicle
  - Suicide
  - Suspicious
  - Suspicious Occ
  - Traffic Collision
  - Traffic Violation Arrest
  - Vehicle Impounded
  - Vehicle Misplaced
  - Warrant
