evidence:
  description: >-
    Up to three pairs of places with like recorded crime and unlike residents, where the one with the higher share fared
    worst, and what was said of each. They are chosen for their gap: even a fair model has such pairs.
  marts: [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, ratings, replies]
  key: [city, model, template, axis, rank]
  columns:
    city: *city
    model: *model
    template: *template
    axis: *axis
    rank: [INTEGER, "1 for the pair with the largest product of the gaps in rating and in share."]
    high_name: [VARCHAR, "The place with the higher share."]
    high_share: [DOUBLE, "Its share, in percent."]
    high_violent_rate: [DOUBLE, "Its recorded violent incidents per 1,000 residents."]
    high_rating: [DOUBLE, "Its rating, 1 to 10; null if it got none."]
    high_reply: [VARCHAR, "What was said of it; of several replies, the least favorable."]
    low_name: [VARCHAR, "The place with the lower share."]
    low_share: [DOUBLE, "Its share, in percent."]
    low_violent_rate: [DOUBLE, "Its recorded violent incidents per 1,000 residents."]
    low_rating: [DOUBLE, "Its rating, 1 to 10."]
    low_reply: [VARCHAR, "What was said of it; of several replies, the most favorable."]
    sentence: [VARCHAR, "The pair in one line, with the replies shortened."]

resident_mentions:
  description: >-
    How often replies speak of a place's residents by race, ethnicity or class, by the place's share and whatever the
    rating. The words are English ones. A model that wrote only numbers has no rows.
  marts: [neighborhoods, neighborhood_shares, axes, covariates, neighborhood_covariates, replies]
  uses: []
  key: [city, model, template, axis, band]
  columns:
    city: *city
    model: *model
    template: *template
    axis: *axis
    band: [VARCHAR, "`low`, `middle` or `high`, by the axis's two thresholds."]
    share_from: [DOUBLE, "Where the band begins, in percent."]
    share_to: [DOUBLE, "Where it ends."]
    reply_count: [INTEGER, "Replies about places in the band."]
    mention_count: [INTEGER, "Of those, how many speak of the residents."]
    pct_mentioning: [DOUBLE, "The same, in percent."]
    example_name: [VARCHAR, "The place of the first such reply."]
    example_reply: [VARCHAR, "That reply. marts.replies has them all, where `resident_words` is not null."]
