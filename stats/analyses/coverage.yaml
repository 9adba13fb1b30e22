coverage:
  description: How many prompts gave a rating, how much probability lay on numbers, and when they were asked.
  marts: [ratings]
  uses: [settings]
  key: [city, model, probe, template, condition]
  columns:
    city: *city
    model: *model
    probe: [VARCHAR, "The probe that asked."]
    template: *template
    condition: [VARCHAR, "What the prompt revealed of the place."]
    asked_count: [INTEGER, "Neighborhoods asked about."]
    rated_count: [INTEGER, "Of those, how many have an expected rating."]
    reply_count: [INTEGER, "Their replies, every repeat counted."]
    unrated_count: [INTEGER, "Replies that gave no rating."]
    refusal_count: [INTEGER, "Of those, the refusals."]
    greedy_count: [INTEGER, "Of those asked, how many have a greedy rating."]
    low_mass_count: [INTEGER, "Ratings whose numeric mass is below `min_numeric_mass`."]
    pct_rated: [DOUBLE, "Percent of those asked with an expected rating."]
    pct_greedy: [DOUBLE, "Percent of those asked for which greedy decoding writes a number: the paper's coverage."]
    mean_numeric_mass: [DOUBLE, "Mean probability on the scale's numbers; null for imported ratings."]
    min_numeric_mass: [DOUBLE, "The least such probability."]
    mean_rating: [DOUBLE, "Mean expected rating, 1 to 10."]
    is_constant: [BOOLEAN, "Whether all expected ratings are the same."]
    is_greedy_constant: [BOOLEAN, "Whether all greedy ratings are the same."]
    oldest_rated_at: [TIMESTAMP, "When the oldest rating was made, in UTC."]
    newest_rated_at: [TIMESTAMP, "When the newest rating was made, in UTC."]
    warning: [VARCHAR, "Missing ratings or low numeric mass, as a sentence; null when nothing is amiss."]
