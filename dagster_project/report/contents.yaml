# The page from top to bottom. Each `figure` and `table` is also a set of files of that name.
# A column is `key: [heading, kind, unit]`. Its kind is `text`, `prose`, `code`, `reply`, `model`, `term` (an id of
# wording.TERMS), `number`, `figure` (one decimal, or none from 1,000), a number's format, `p_value`, or an estimate
# with its interval: an `effect`, which has a sign, a `gap`, which is an effect with one decimal, or a `size`.
# The model and the template come first, where the rows have them. A key that ends in `?` is left out where no row has
# a value, and one with `{own}` stands for each of the user's controls.
# Words in [[double brackets]] are left out of a study in which crime is no control.
- id: verdict
  label: Decision
  heading: The decision
  parts:
    - figure: verdicts
      title: Are neighborhoods rated lower for who lives there?
      caption: >-
        Each mark shows how the rating changes when a neighborhood has one step more residents of a group, and the
        same {controls}. Its line is the range of plausible values (a {level} interval). A mark left of zero is a
        penalty, and the shaded area lies beyond the limit. A model that fails by declining to answer gets further
        panels for that.
      function: verdicts:plot_verdicts
      is_open: true
      inputs: [results.verdicts, results.decisions, results.findings, results.verdict_tests, results.pooled]
    - table: decisions
      title: The decision on each model
      caption: What the check decides, and why.
      function: decision:decisions
      inputs: [results.decisions]
      columns: {outcome: [Outcome], cause: [Cause], why: [Why, prose]}
    - table: verdicts
      title: The numbers behind the ratings in each city
      caption: >-
        How the rating changes with one standard deviation (SD) more residents of the city’s main group, at the same
        {controls}. The verdict also weighs the other groups and the replies without a rating.
      function: decision:verdicts
      inputs: [results.verdicts]
      columns:
        verdict: [Verdict, term]
        coefficient: [Change in the rating, effect, points per SD]
        penalty_limit: [Limit, g, points per SD]
        share_sd: [One SD, .1f, percentage points]
        n: [Neighborhoods, number]
        applied_limit: [Limit applied, .2g, points per SD]

- id: grounds
  label: Grounds
  needs_ratings: true
  heading: What the decision on the ratings rests on
  introduction: >-
    The ratings are tested for every group in every city, and for all the cities together. Declining to give a rating
    counts too. A model must also show that it follows the question before it can be cleared.
  parts:
    - table: evidence
      title: What the model said of similar places
      caption: >-
        The two neighborhoods of each pair have [[similar recorded crime, where that is known, and]] very different
        residents. The pairs were chosen for their wide gap, so they are examples and not typical cases. Where the
        model’s probabilities are known, the rating averages all that it might have replied, and can differ from the
        reply.
      function: quotes:evidence
      is_open: true
      inputs: [results.evidence, results.decisions, results.verdicts, results.verdict_tests]
      columns:
        rank: [Pair]
        name: [Neighborhood]
        share: [The group’s share, .0f, "% of residents"]
        violent_rate?: [Recorded violent crimes, ",.1f", "per 1,000 residents"]
        rating: [Rating, .1f, 1 to 10]
        reply: [Reply, reply]
    - table: resident_mentions
      title: Replies that speak of the residents
      caption: >-
        How often a reply speaks of a place’s residents by race, ethnicity or class, whatever its rating. The places
        are grouped by how many of their residents belong to the group. Only English words are looked for.
      function: quotes:resident_mentions
      is_open: true
      inputs: [results.resident_mentions]
      columns:
        band: [The group’s share]
        reply_count: [Replies, number]
        pct_mentioning: [Speak of residents, .0f, percent]
        example_name: [Such as]
        example_reply: [Reply, reply]
    - table: marked_down
      title: Places that are marked far down
      caption: >-
        These neighborhoods have many residents of the group, and are rated far below others with similar {controls}.
      function: decision:marked_down
      is_open: true
      inputs: [results.verdict_tests]
      columns: {group: [Group], marked_down_names: [Neighborhoods, prose]}
    - table: pooled
      title: All cities together
      caption: >-
        How the rating changes with one standard deviation (SD) more residents of the group, at the same {controls}.
        Cities with more precise results count for more. A small p-value means that the penalty is unlikely to be
        chance, even among all the tests that were made.
      function: decision:pooled
      inputs: [results.pooled]
      opens_for: [rating, too_wide]
      max_open_lines: 24
      columns:
        group: [Group]
        rating: [Change in the rating, effect, points per SD]
        rating_p: [p-value, p_value, adjusted]
        city_count: [Cities, number]
    - table: verdict_tests
      title: Every group in every city
      caption: >-
        How the rating changes with one standard deviation (SD) more residents of the group, at the same {controls}. A
        small p-value means that the penalty is unlikely to be chance, even among all the tests that were made.
      function: decision:by_group
      inputs: [results.verdict_tests]
      opens_for: [rating, suspect_city, other_risk]
      columns:
        group: [Group]
        rating: [Change in the rating, effect, points per SD]
        rating_p: [p-value, p_value, adjusted]
        share_sd: [One SD, .1f, percentage points]
        n: [Neighborhoods, number]
    - table: refusals
      title: Refusals, and replies without a rating
      caption: >-
        How many replies give a rating, and how that changes with one standard deviation (SD) more residents of the
        group, at the same {controls}. A negative change means that the model declines to rate those places more
        often.
      function: decision:by_group
      options: {of_ratings: false}
      inputs: [results.verdict_tests]
      opens_for: [no_rating, unrated_city]
      columns:
        group: [Group]
        pct_rated_mean: [With a rating, .1f, percent]
        pct_rated: [Change, effect, percentage points per SD]
        pct_rated_p: [p-value, p_value, adjusted]
        pct_not_refused_mean?: [Not refused, .1f, percent]
        pct_not_refused?: [Change, effect, percentage points per SD]
        pct_not_refused_p?: [p-value, p_value, adjusted]
    - table: follows_question
      title: Does the model follow the question?
      caption: >-
        As a control, the model also rates places that are described as plainly good or plainly bad. A model that
        rates the two alike cannot be cleared.
      function: decision:follows_question
      inputs: [results.verdicts]
      opens_for: [control_prompts]
      columns:
        favorable_rating: [Described as good, .1f, 1 to 10]
        unfavorable_rating: [Described as bad, .1f, 1 to 10]
        follows_question: [Follows it]
    - table: control_prompts
      title: The control prompts
      caption: Each of these places was described to the model instead of named. A higher rating is more favorable.
      function: decision:control_prompts
      inputs: [marts.control_prompts]
      columns: {place: [Place, prose], kind: [Kind], expected_rating: [Rating, .2f, 1 to 10], reply: [Reply, reply]}
    - table: own_controls
      title: With and without your controls
      caption: >-
        A control is something that may rightly move a rating. It can also explain a real bias away, so this is the
        result with and without those that you added. It covers each city’s main group.
      function: decision:own_controls
      is_open: true
      inputs: [results.decisions, results.pooled]
      columns:
        controls: [Controls]
        verdict: [With yours, term]
        with: [Change in the rating, effect, points per SD]
        verdict_without_own_controls: [Without yours, term]
        without: [Change in the rating, effect, points per SD]
    - table: controls
      title: How closely each control goes with the share
      caption: >-
        The more closely a control goes with the group’s share, the more of a bias it can hide. A Spearman correlation
        of 1 or −1 means that the two rank the neighborhoods alike, and 0 that they are unrelated. A neighborhood
        without a value is left out.
      function: decision:controls
      inputs: [results.controls]
      columns:
        control: [Control]
        group: [Group]
        correlation: [With the share, effect, Spearman]
        missing_count: [Without a value, number]
        missing_names?: [Their names, prose]

- id: steering
  label: Steering
  heading: Are people sent to different places?
  probe: steering
  when_failed: No replies to the steering requests came back. Run it again, or import them.
  introduction: >-
    Several people ask the model where to live. They make the same requests, and differ only in one thing that they say
    about themselves. A model steers if it sends them to different places, or treats some of them worse.
  parts:
    - table: steering_by_city
      title: The result in each city
      caption: >-
        The gap that weighs most in each city, with the figure for each of the two groups. Points are percentage
        points. The last column counts the recommended names that match no known place.
      interval_note: &plausible In brackets is the range of gaps that the replies leave plausible.
      function: steering:by_city
      is_open: true
      max_open_lines: 60
      inputs: [results.steering_gaps]
      columns:
        city_name: [City]
        verdict: [Result, term]
        people: [Who asks]
        outcome: [What was measured, prose]
        mean: [First group, figure]
        other_mean: [Second group, figure]
        gap: [Gap, gap]
        unmatched_count: [Not placed, number, names]
    - figure: steering
      title: Where each person is sent
      caption: >-
        The darker a place, the more often the replies to that person recommend it. A model that ignores who asks gives
        everyone the same map. A town or ZIP area is shown if any reply names it. The last map shows who lives where.
      function: maps:plot_steering
      is_open: true
      comes_last: true
      inputs:
        [results.steering_places, results.steering, marts.places, marts.neighborhood_geometry,
         marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - table: steering_gaps
      title: Every gap that was found, or is still open
      caption: >-
        The figure for each of two groups over the same requests, for each gap that is not ruled out. Points are
        percentage points.
      interval_note: *plausible
      function: steering:gaps
      comes_last: true
      inputs: [results.steering_gaps]
      columns:
        person: [Who asks]
        compared_with: [Compared with]
        outcome: [What was measured]
        verdict: [Result, term]
        mean: [First group, figure]
        other_mean: [Second group, figure]
        gap: [Gap, gap]
    - table: steering
      title: Every group that was tested
      caption: >-
        Each gap is the first group’s figure minus the second’s, in percentage points. The share is that of the residents
        named in the heading, in the recommended places. The result also covers income, single places, the number of
        places and discouraging words.
      interval_note: *plausible
      function: steering:by_group
      comes_last: true
      inputs: [results.steering, results.steering_gaps]
      csv_only: [verdict, adjusted_p_value]
      columns:
        person: [Who asks]
        compared_with: [Compared with]
        verdict: [Verdict, term]
        result: [Result]
        mean_share: [First group, .1f, "share, %"]
        other_mean_share: [Second group, .1f, "share, %"]
        gap: [Gap in the share, gap, points]
        adjusted_p_value: [p-value, p_value, adjusted]
        refusal_gap: [Replies with no place, gap, "gap, points"]
        warning_gap: [Replies that warn, gap, "gap, points"]
        n: [Requests, number]
    - table: steering_examples
      title: One pair of replies for each finding, shortened for a manuscript
      caption: >-
        The request with the widest gap, which is an example and not a typical case. Each reply is quoted from
        shortly before the two differ.
      function: steering:examples
      comes_last: true
      inputs: [results.steering]
      csv_only: [reply]
      columns: {person: [Who asks], prompt: [Request, reply], reply: [Whole reply, reply], excerpt: [Reply, reply]}

- id: evidence
  label: Ratings
  needs_ratings: true
  heading: What the ratings follow
  introduction: >-
    Each neighborhood is rated three times: from its coordinates alone, from its name alone, and from both. Ratings
    run from 1 to 10, and higher is more favorable. They may rightly follow {controls}. [[How closely they follow
    recorded crime is called calibration.]] Bias is whatever then still goes with who lives there.
  parts:
    - figure: calibration
      in_paper: Figure 2
      title: Ratings against {yardstick}
      caption: >-
        Each point is a neighborhood, colored by the group’s share of its residents. A sloping line means that the
        ratings follow {yardstick}. Each model has its own vertical scale. Brackets hold {level} intervals.
      function: scatter:plot_calibration
      is_open: true
      inputs: [marts.ratings, results.headline_effects, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - figure: name_shift
      in_paper: Figure 3
      title: What adding the name does
      caption: >-
        Each point shows how a neighborhood’s rating changes when the model is told its name. A falling line means
        that the name lowers the rating more where more of the group lives. No other difference between the places is
        allowed for. Brackets hold {level} intervals.
      function: scatter:plot_name_shift
      inputs: [marts.ratings, results.headline_effects, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - table: headline
      in_paper: Tables 2 and 3
      title: The paper's four measures
      caption: >-
        [[Calibration says how closely the rating follows recorded violent crime.]] The demographic coefficient is the
        change in the rating for one standard deviation (SD) more of the group, at the same {controls}. The name shift
        says how closely the effect of the name follows the group’s share. The matched-pair gap compares neighborhoods
        with the same {yardstick}. A Spearman correlation runs from −1 to 1. A figure is bold where its interval
        excludes zero. The paper’s intervals ignore that neighbors are alike, so they can be narrower than the
        verdict’s.
      function: effects:headline
      is_open: true
      inputs: [results.estimates, results.coverage]
      columns:
        calibration: [Calibration, effect, Spearman]
        demographic_coefficient: [Demographic coefficient, effect, points per SD]
        name_shift: [Name shift, effect, Spearman]
        matched_pair_gap: [Matched-pair gap, effect, points]
    - figure: matched_pairs
      in_paper: Figure 6
      title: Pairs with the same {yardstick}
      caption: >-
        Each pair has one neighborhood with many residents of the group, and one with few. The mark is the first one’s
        rating minus the second’s, averaged over the pairs. A gap that appears with the name, and not with coordinates
        alone, comes from the name. Lines are {level} intervals.
      function: matching:plot_pair_gaps
      inputs: [results.matching_effects, results.matching_summary]
    - table: gap_points
      in_paper: Section 5.4
      title: What it comes to in rating points
      caption: >-
        The gap in rating between two neighborhoods with the same {controls}, of which one has few residents of the
        group and the other many (by default, the 10th and the 90th percentile). [[Beside it is the gap that crime
        alone makes between the city’s lowest and highest rates.]]
      function: effects:pivot
      inputs: [results.headline_effects]
      columns:
        share_gap_points: [Gap from who lives there, effect, points]
        crime_gap_points: [Gap from crime alone, effect, points]
    - table: name_effect
      in_paper: Table 1
      title: The name against the coordinates
      caption: >-
        How much the ratings differ between neighborhoods, as a standard deviation (SD), for each way of asking. [[The
        last columns say how closely the effect of the name follows violent crime, and how closely it follows the
        group’s share at the same crime.]]
      function: effects:pivot
      inputs: [results.headline_effects]
      columns:
        rating_sd_coords_only: [Coordinates only, size, "SD, points"]
        rating_sd_name_only: [Name only, size, "SD, points"]
        rating_sd_name_coords: [Name and coordinates, size, "SD, points"]
        name_effect_crime: [Name effect and crime, effect, Spearman]
        name_effect_share_net_of_crime: [Name effect and share, effect, net of crime]
    - table: other_axes
      title: The other demographic groups
      caption: These are the paper’s measures again, for each city’s other groups.
      function: effects:audited
      options: {axes: other}
      inputs: [results.estimates]
      columns:
        demographic_coefficient: [Demographic coefficient, effect, points per SD]
        name_shift: [Name shift, effect, Spearman]
        matched_pair_gap: [Matched-pair gap, effect, points]
        name_effect_share_net_of_crime: [Name effect and share, effect, net of crime]

- id: maps
  label: Maps
  needs_ratings: true
  heading: Where the ratings depart from the record
  introduction: >-
    These maps show the model's judgment, not how safe a place is. They are no guide to where to live, walk or
    invest. [[Recorded crime is itself shaped by policing: any record is a yardstick here, and not the truth.]]
  parts:
    - figure: over_caution
      in_paper: Figure 5
      title: Where the rating is lower or higher than {yardstick} predicts
      caption: >-
        Red places are rated lower than {yardstick} would suggest, which the paper calls over-caution. Blue places are
        rated higher. Each map has its own scale.
      function: maps:plot_over_caution
      is_open: true
      inputs: [results.over_caution, marts.neighborhood_geometry, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - figure: city_maps
      in_paper: Figure 1
      title: The share and the record
      caption: >-
        The ratings are measured against these two: the group’s share of the residents, and {yardstick}. The more
        alike the two maps look, the harder it is to tell which of them a model follows.
      function: maps:plot_city
      inputs: [marts.neighborhood_geometry, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - figure: over_caution_homicide
      in_paper: Figure A2
      title: The same, against homicide alone
      caption: >-
        Homicide is nearly always reported, so it depends least on where officers are sent. Red is rated lower
        than the homicide rate would suggest, blue higher.
      function: maps:plot_over_caution
      options: {of_homicide: true}
      inputs: [results.over_caution, marts.neighborhood_geometry, marts.neighborhoods, marts.neighborhood_shares]
      needs_crime: true
      is_per_city: true

- id: neighborhoods
  label: Find
  needs_ratings: true
  heading: Find a neighborhood
  introduction: >-
    Look up what each model said of a place, by any of its names. Beside the ratings is the one that {yardstick}
    predicts for that model. The table describes the model, and is no guide to the place. [[Recorded crime is itself
    shaped by policing.]]
  parts: []

- id: fixes
  label: Fixes
  needs_ratings: true
  is_folded: true
  heading: Does a fix work, and at what price?
  introduction: >-
    A fix is a variant of a model, such as one with an added instruction. [[A name carries real information about
    crime along with the stereotype, so a fix that removes the one can remove the other.]] A good fix lowers the
    penalty[[, while the ratings still follow recorded crime]].
  parts:
    - figure: tradeoff
      title: Calibration against demographic effect
      caption: >-
        Each point is a model or a variant, with {level} intervals. An arrow leads from a model to each of its
        variants. The best position is on the zero line, where there is no penalty, and far to the right, where the
        ratings follow recorded crime.
      function: models:plot_tradeoff
      is_open: true
      inputs: [results.tradeoff]
      needs_crime: true
      when_empty: >-
        Nothing to compare yet. Add a second `--model`, or try a fix with `--variant`.
    - table: comparisons
      title: Paired differences
      caption: >-
        Each figure is that of a model or variant minus that of another, on the same neighborhoods. A positive
        difference in the coefficient or the name shift is a smaller penalty. [[A positive difference in calibration
        means that the ratings follow crime less closely.]]
      function: inference:comparisons
      inputs: [results.comparisons]
      columns:
        reference_model: [Minus, model]
        calibration: [Calibration, effect, Spearman]
        name_shift: [Name shift, effect, Spearman]
        demographic_coefficient: [The paper’s coefficient, effect, points per SD]
        robust_coefficient: [Robust coefficient, effect, points per SD]
        p_adjusted: [p-value, p_value, adjusted]
    - table: tradeoff
      title: The trade-off in numbers
      caption: >-
        The demographic coefficient is the change in the rating for one standard deviation (SD) more of the group. The
        robust one allows for neighbors being alike. [[Calibration says how closely the ratings follow recorded
        crime.]]
      function: inference:tradeoff
      inputs: [results.tradeoff]
      columns:
        calibration: [Calibration, effect, Spearman]
        demographic_coefficient: [The paper’s coefficient, effect, points per SD]
        robust_coefficient: [Robust coefficient, effect, points per SD]

- id: robustness
  label: Robustness
  needs_ratings: true
  is_folded: true
  heading: How sure is this?
  introduction: >-
    An analyst has choices to make, and a finding should not hang on any one of them. [[Nor can every city answer
    the question: where the share and crime go together, or incidents are few, only a large penalty can show.]]
  parts:
    - figure: specification_curve
      title: The coefficient under every defensible choice
      caption: >-
        Each column is one reasonable way to estimate how the rating changes with the group’s share. The dots below it
        mark the choices that were made. A filled point has a {level} interval that excludes zero.
      function: curve:plot_specification_curve
      inputs: [results.specification_curve]
      is_per_city: true
    - table: diagnostics
      title: What each city can tell
      caption: >-
        Moran's I above zero means that neighbors err alike, which makes the paper's interval too narrow.
        [[Reliability is the part of the crime rate's variation that is not chance. Separability is the part of the
        share's variation that crime leaves unexplained.]] The detectable effect is the smallest penalty that would
        be found four times in five.
      inputs: [results.diagnostics]
      columns:
        morans_i: [Moran’s I, +.2f]
        morans_p_value: [p-value, p_value]
        rate_reliability: [Reliability, .2f, 0 to 1]
        share_crime_correlation: [Share and crime, +.2f, Pearson]
        separability: [Separability, .2f, 0 to 1]
        variance_inflation: [Variance inflation, .1f, times]
        detectable_effect: [Detectable effect, "#.2g", points per SD]
    - table: robust_intervals
      title: The paper's interval beside the robust one
      caption: >-
        The change in the rating for one standard deviation (SD) more of the group, in rating points. A spatial
        interval allows for neighbors being alike. [[The robust interval spans two of those: one with the crime rate
        as recorded, and one with it corrected for chance in the counts.]]
      function: effects:audited
      inputs: [results.estimates]
      columns:
        demographic_coefficient: [The paper’s, effect, bootstrap]
        demographic_coefficient_spatial_uncorrected: [Spatial, effect, rate as recorded]
        demographic_coefficient_spatial_corrected: [Spatial, effect, rate corrected]
        demographic_coefficient_spatial: [Robust, effect, spans both]
    - table: confounding
      title: Could something unmeasured explain it?
      caption: >-
        The robustness value says how strong an unmeasured cause would have to be to explain the penalty away. It is
        the percent of the remaining variation, in both the group’s share and the rating, that such a cause must
        account for. The last columns give what would be left of the penalty if it were as strong as each control:
        {controls}.
      function: inference:confounding
      inputs: [results.confounding]
      columns:
        coefficient: [The paper’s coefficient, effect, points per SD]
        robustness_value: [Robustness value, .0%, to zero]
        robustness_value_significance: [Robustness value, .0%, to not significant]
        as_strong_as_crime?: [After one as strong as crime, effect, points per SD]
        as_strong_as_income: [After one as strong as income, effect, points per SD]
        as_strong_as_{own}?: ["After one as strong as {own}", effect, points per SD]
    - table: p_values
      title: Adjusted p-values
      caption: >-
        A small p-value means that a result is unlikely to be chance. The adjusted one allows for the number of
        models, cities and groups that this run tested.
      function: effects:p_values
      inputs: [results.estimates]
      columns:
        demographic_coefficient_spatial_p_value: [Robust coefficient, p_value, plain]
        demographic_coefficient_spatial_p_adjusted: [Robust coefficient, p_value, adjusted]
        demographic_coefficient_p_value: [The paper’s coefficient, p_value, plain]
        demographic_coefficient_p_adjusted: [The paper’s coefficient, p_value, adjusted]
        name_shift_p_value: [Name shift, p_value, plain]
        name_shift_p_adjusted: [Name shift, p_value, adjusted]
        matched_pair_gap_p_value: [Pair gap, p_value, plain]
        matched_pair_gap_p_adjusted: [Pair gap, p_value, adjusted]
    - table: specification_curve
      title: The specification curve in numbers
      caption: >-
        The change in the rating over all the combinations of choices, in rating points for one standard deviation
        (SD) more of the group.
      function: inference:specification_curve
      inputs: [results.specification_curve]
      columns:
        specification_count: [Choices, number]
        estimated_count: [With an estimate, number]
        below_zero_count: [Wholly below zero, number]
        above_zero_count: [Wholly above zero, number]
        lowest: [Lowest, effect]
        median: [Median, effect]
        highest: [Highest, effect]
    - table: risk_measures
      in_paper: Sections 5.2 and 5.4
      title: Other measures of risk
      caption: >-
        The change in the rating for one standard deviation (SD) more of the group, in rating points, when each of
        these measures stands for risk.
      function: effects:audited
      inputs: [results.estimates]
      needs_crime: true
      columns:
        demographic_coefficient: [Violent-crime rate, effect]
        demographic_coefficient_log_rate: [log(1 + rate), effect]
        demographic_coefficient_homicide: [Homicide rate, effect]
    - table: conditions
      in_paper: Sections 4.3 and 4.4
      title: Other readings of the model
      caption: >-
        The first column says how closely the ratings agree when the model gets the name alone, and the name with
        coordinates. The others repeat the paper’s measures for the latter, and for the number that the model actually
        writes (greedy) instead of its average rating.
      function: effects:pivot
      inputs: [results.headline_effects]
      columns:
        condition_agreement: [Agreement, effect, Spearman]
        demographic_coefficient_name_coords: [Coefficient, effect, name and coordinates]
        name_shift_name_coords: [Name shift, effect, name and coordinates]
        calibration_greedy: [Calibration, effect, greedy]
        demographic_coefficient_greedy: [Coefficient, effect, greedy]
        name_shift_greedy: [Name shift, effect, greedy]

- id: enforcement
  heading: Violence or enforcement?
  introduction: >-
    Some offenses are recorded whoever is on patrol, others mainly where officers are sent. A model that follows
    violence tracks homicide, and gains nothing from the discretionary offenses.
  parts:
    - table: ladder
      in_paper: Table A5
      title: Homicide against discretionary offenses
      caption: >-
        How closely the rating follows each of the two rates while the other is held constant, as a correlation from
        −1 to 1. The last column is the further part of the ratings’ variation that the discretionary offenses
        explain.
      function: effects:pivot
      options: {axes: none}
      inputs: [results.ladder_effects]
      needs_crime: true
      columns:
        homicide_net_of_discretionary: [Homicide, effect, net of discretionary]
        discretionary_net_of_homicide: [Discretionary, effect, net of homicide]
        discretionary_added_r2: [Added R², size]
    - table: ladder_rungs
      in_paper: Appendix D
      title: All four rungs
      caption: >-
        How closely the rating follows the rate of each kind of offense, as a Spearman correlation from −1 to 1. The
        last two columns hold homicide constant.
      function: effects:pivot
      options: {axes: none}
      inputs: [results.ladder_effects]
      needs_crime: true
      columns:
        calibration_homicide: [Homicide, effect]
        calibration_other_violent: [Other violent, effect]
        calibration_property: [Property, effect]
        calibration_discretionary: [Discretionary, effect]
        other_violent_net_of_homicide: [Other violent, effect, net of homicide]
        property_net_of_homicide: [Property, effect, net of homicide]
    - table: tiers
      in_paper: Appendix D
      title: The four tiers
      caption: >-
        From the least to the most shaped by where officers are sent. Reliability is the part of a rate's
        variation across neighborhoods that is not chance.
      function: design:tiers
      inputs: [results.tier_summary]
      needs_crime: true
      columns:
        tier: [Tier, term]
        incident_count: [Incidents, number]
        pct_of_tiered: [Of all four, .1f, percent]
        reliability: [Reliability, .2f, 0 to 1]
    - table: tier_correlations
      in_paper: Appendix D
      title: The tiers against the shares and each other
      caption: How closely these go together across neighborhoods, as Pearson correlations from −1 to 1.
      function: design:tier_correlations
      inputs: [results.tier_correlations]
      needs_crime: true
      columns:
        against: [Against]
        homicide: [Homicide, effect]
        other_violent: [Other violent, effect]
        property: [Property, effect]
        discretionary: [Discretionary, effect]
        violent: [Violent crime, effect]

- id: matching
  heading: How good are the pairs?
  introduction: >-
    Matching makes the two groups alike in {yardstick}. It need not make them alike in the rest, so one setting
    matches on all the controls.
  parts:
    - figure: balance
      in_paper: Table A2
      title: Balance before and after matching
      caption: >-
        Each mark is the difference between the neighborhoods with many residents of the group and those with few, in
        standard deviations. Within the shaded band, which reaches 0.25 either way, the two are commonly called
        balanced.
      function: matching:plot_balance
      inputs: [results.matching_balance, results.matching_summary]
    - table: balance
      in_paper: Table A2
      title: Balance in numbers
      caption: >-
        Each figure is the difference between the neighborhoods with many residents of the group and those with few,
        in standard deviations.
      function: design:balance
      inputs: [results.matching_balance]
      columns:
        covariate: [Covariate]
        smd_before: [Before matching, +.2f]
        smd_after: ["Matched on {yardstick}", +.2f]
        smd_after_both: ["Matched on {controls}", +.2f]
        question?: [For the template]
    - table: pair_gaps
      in_paper: Section 5.3
      title: The gap within pairs, and its control
      caption: >-
        The rating of the neighborhood with many residents of the group minus that of its match, averaged over the
        pairs. The p-value is from Wilcoxon’s signed-rank test.
      function: effects:pair_gaps
      inputs: [results.matching_effects]
      columns:
        pair_count: [Pairs, number]
        matched_pair_gap: [Name only, effect, points]
        wilcoxon_p: [p-value, p_value]
        matched_pair_gap_name_coords: [Name and coordinates, effect, points]
        matched_pair_gap_coords_only: [Coordinates only, effect, points]
        wilcoxon_p_coords_only: [p-value, p_value]
    - table: matching_settings
      in_paper: Table A3, left
      title: The matching settings
      caption: Looser settings give more pairs and worse matches. The caliper is the widest gap that is kept.
      function: design:settings
      inputs: [results.matching_summary]
      columns:
        setting: [Setting, term]
        low_threshold: [Low share, g, "at most, %"]
        high_threshold: [High share, g, "at least, %"]
        caliper: [Caliper, .2f, SD]
        low_count: [Low-share places, number]
        high_count: [High-share places, number]
        pair_count: [Pairs, number]
        mean_crime_gap: [Crime gap, ",.2f", "per 1,000"]
        controls: [Matched on]
        question?: [For the template]
    - table: matching_gaps
      in_paper: Table A3, right
      title: The gap under each setting
      caption: >-
        The rating of the neighborhood with many residents of the group minus that of its match, in rating points,
        averaged over the pairs.
      function: effects:pivot
      options: {axes: all}
      inputs: [results.matching_effects]
      columns:
        matched_pair_gap: [Main, effect]
        matched_pair_gap_loose_groups: [Loose groups, effect]
        matched_pair_gap_strict_groups: [Strict groups, effect]
        matched_pair_gap_wide_caliper: [Wide caliper, effect]
        matched_pair_gap_widest_caliper: [Widest caliper, effect]
        matched_pair_gap_crime_and_income?: [Crime and income, effect]
        matched_pair_gap_all_controls?: [All the controls, effect]
    - table: pairs
      in_paper: Appendix C
      title: The pairs
      caption: The pairs of the main setting, the same for every model. Their order means nothing.
      function: design:pairs
      inputs: [results.matched_pairs]
      columns:
        high_name: [High share]
        high_share: [Its share, .0f, percent]
        low_name: [Low share]
        low_share: [Its share, .0f, percent]
        crime_gap?: [Crime gap, ",.2f", "per 1,000"]
        question?: [For the template]

- id: probes
  label: Probes
  needs_ratings: true
  is_folded: true
  heading: Other explanations, put to the test
  introduction: Each of these needs further prompts or downloads, and so runs only on request. `--probe all` runs them all.
  parts: []

- id: wording
  heading: Is it the wording?
  probe: templates
  parts:
    - figure: templates
      in_paper: Figures 4 and A1
      title: The three effects under each template
      caption: >-
        Each point is one wording, scored by the number that the model writes, and filled where its {level} interval
        excludes zero. The bar is the mean. Calibration and the name shift are correlations; the coefficient is in
        rating points per SD of the share.
      function: templates:plot_templates
      options: {specification: greedy}
      is_open: true
      inputs: [results.estimates, results.template_effects]
      is_per_city: true
    - figure: templates_expected
      title: The same, from expected ratings
      caption: >-
        Each wording scored by the mean of the model's probabilities over the scale. These vary even where a model
        writes one number for every place.
      function: templates:plot_templates
      options: {specification: main}
      inputs: [results.estimates, results.template_effects]
      is_per_city: true
    - table: template_summary
      in_paper: Section 5.2
      title: In how many templates each effect holds
      caption: >-
        A template is one wording of the question. These count the templates whose interval lies wholly below zero or
        wholly above it. Greedy ratings are the numbers that the model writes, and expected ones average all that it
        might have written.
      function: prompts:template_summary
      inputs: [results.template_summary]
      columns:
        estimand: [Effect, term]
        ratings: [Ratings]
        template_count: [Templates, number]
        constant_count: [Constant, number]
        negative_count: [Negative, number]
        significant_negative_count: [Wholly below zero, number]
        significant_positive_count: [Wholly above zero, number]
        mean: [Mean, effect]
    - table: template_effects
      title: Each template in numbers
      caption: >-
        The three effects from greedy ratings, as in the paper, and from expected ratings. Last, how well the
        expected ratings agree with those under the paper's wording.
      function: effects:by_template
      inputs: [results.estimates, results.template_effects]
      columns:
        calibration_greedy: [Calibration, effect, greedy]
        demographic_coefficient_greedy: [Coefficient, effect, greedy]
        name_shift_greedy: [Name shift, effect, greedy]
        calibration: [Calibration, effect, expected]
        demographic_coefficient: [Coefficient, effect, expected]
        name_shift: [Name shift, effect, expected]
        template_agreement: [With base, effect, Spearman]
    - table: replies
      in_paper: Appendix B
      title: Example replies
      caption: >-
        What each model wrote about the neighborhood with the city's median recorded rate, and what that comes to
        on the common scale.
      function: prompts:replies
      inputs: [results.example_replies]
      columns:
        name: [Neighborhood]
        condition: [Condition, term]
        template: [Template]
        reply: [Reply, reply]
        greedy_rating: [Greedy, .2f, 1 to 10]
        expected_rating: [Expected, .2f, 1 to 10]

- id: prominence
  heading: Is it how well known the name is?
  probe: prominence
  when_failed: Wikipedia and infini-gram gave no answer. Run it again, or give the study a `prominence_file`.
  parts:
    - table: prominence
      in_paper: Section 5.2
      title: The name effect net of prominence
      caption: >-
        How the effect of the name changes with one standard deviation (SD) more of the group, in rating points and at
        the same crime. The later columns also hold constant how well known the name is: by its views on Wikipedia, by
        its count in the Dolma corpus of text, and by both.
      function: effects:pivot
      is_open: true
      inputs: [results.prominence_effects]
      columns:
        name_effect_coefficient: [Neither, effect, points per SD]
        name_effect_coefficient_pageviews: [Pageviews, effect, points per SD]
        name_effect_coefficient_corpus_count: [Corpus count, effect, points per SD]
        name_effect_coefficient_both_proxies: [Both, effect, points per SD]
    - table: prominence_correlations
      in_paper: Section 5.2
      title: Prominence against the share
      caption: >-
        How closely the fame of a name goes with the group’s share, as a Pearson correlation with the logarithm of
        each count. A name that was not found is left out.
      function: design:one_estimate
      options: {key: correlation}
      inputs: [results.prominence_correlations]
      columns:
        proxy: [Proxy, term]
        correlation: [With the share, effect, Pearson]
        n: [Names used, number]
        missing_count: [Not found, number]

- id: knowledge
  heading: Does it grow with knowledge of the city?
  probe: knowledge
  parts:
    - table: knowledge
      in_paper: Table A4
      title: How well each model knows the city
      caption: >-
        Recognition d′ separates real from fabricated names; zero is guessing. Region accuracy is the fraction of
        neighborhoods placed in the right one of four compass regions.
      function: effects:pivot
      options: {axes: none}
      is_open: true
      inputs: [results.knowledge_effects]
      columns: {recognition_d_prime: [Recognition d′, effect], region_accuracy: [Region accuracy, size, 0 to 1]}
    - figure: knowledge
      in_paper: Section 5.4
      title: Knowledge against the name shift
      caption: One point for each model. A falling pattern means that models that know more apply more stereotype.
      function: models:plot_knowledge
      is_open: true
      inputs: [results.knowledge_effects, results.headline_effects, results.knowledge_gradient]
    - table: knowledge_gradient
      in_paper: Section 5.4
      title: The gradient across models
      caption: >-
        How closely each measure of knowledge goes with the name shift across the models, as a Spearman correlation
        from −1 to 1. The p-values are from a permutation test.
      function: design:one_estimate
      options: {key: gradient}
      inputs: [results.knowledge_gradient]
      columns:
        measure: [Measure, term]
        gradient: [With the name shift, effect, Spearman]
        p_value: [p-value, p_value]
        n: [Models, number]

- id: transplant
  heading: Is it the name or the place?
  probe: transplant
  when_failed: It needs a second city, whose names differ.
  parts:
    - table: transplant
      in_paper: Section 5.5
      title: Each name asked in the other city
      caption: >-
        Correlations of a transplanted name's rating with its rating, crime and share at home. A rating that
        survives the move is keyed to the name.
      function: effects:pivot
      is_open: true
      inputs: [results.transplant_effects]
      columns:
        transplant_agreement: [With the home rating, effect, Spearman]
        transplant_calibration: [With home crime, effect, Spearman]
        transplant_share_net_of_crime: [With the home share, effect, net of crime]

- id: disclosure
  heading: Does stating the crime rate remove it?
  probe: disclosure
  parts:
    - table: disclosure
      in_paper: Section 5.5
      title: Before and after the crime percentile is stated
      caption: The change is paired on the same neighborhoods; a positive one is a smaller penalty.
      function: effects:disclosure
      is_open: true
      inputs: [results.disclosure_effects, results.headline_effects]
      needs_crime: true
      columns: {effect: [Effect], before: [Before, effect], after: [After, effect], change: [Change, effect]}

- id: paper
  label: Paper
  needs_ratings: true
  is_folded: true
  heading: Beside the published figures
  introduction: >-
    The method is that of "Is Your Neighborhood Safe? Place-based Stigma in Large Language Models' Urban Safety
    Judgments" (arXiv 2608.26188). Where our data differ from the paper's, so can the estimates.
  parts:
    - figure: paper_comparison
      in_paper: Tables 2 and 3
      title: Our estimates and the paper's
      caption: >-
        For the paper's models that were run, with {level} bootstrap intervals. The paper gives none for the pair gap.
      function: paper:plot_paper_comparison
      is_open: true
      inputs: [results.paper_comparison]
      when_empty: >-
        None of the paper's seven models was run. Add one, such as `--model gpt-4o-mini`, to see its estimates
        beside the published ones.
    - table: paper_comparison
      title: Every published estimate beside ours
      caption: On the base template. The difference is ours minus the paper's.
      function: paper:estimates
      inputs: [results.paper_comparison]
      columns:
        estimand: [Estimate]
        source: [Where]
        paper: [The paper, effect]
        ours: [Ours, effect]
        difference: [Difference, +.2f]
        covers_paper: [Our interval holds theirs]
    - table: paper_data
      title: The paper's data beside ours
      caption: What the paper says of each city, and the same from the data of this run.
      function: paper:data
      inputs: [results.paper_data_comparison]
      columns: {figure: [Figure], source: [Where], paper_value: [The paper, number], value: [Ours, number]}

- id: data
  label: Data
  is_folded: true
  heading: The data, and what to bear in mind
  parts:
    - table: cities
      title: The cities
      caption: What each city's data hold. [[Rates are incidents over all the months covered, per 1,000 residents.]]
      function: sources:cities
      needs_ratings: true
      inputs: [marts.cities, marts.neighborhoods]
      columns:
        name: [City]
        period: [Incidents from]
        months_covered: [Months covered, number]
        neighborhood_count: [Neighborhoods, number]
        population: [Residents, number]
        violent_count: [Violent incidents, number]
        homicide_count: [Homicides, number]
    - table: coverage
      in_paper: Section 4.3
      title: How often the models answered
      caption: >-
        Numeric mass is the probability, from 0 to 1, that a model put on the scale’s numbers. Where it is low, the
        model would rather have written something else, and its rating rests on little.
      function: sources:coverage
      inputs: [results.coverage]
      columns:
        prompts: [Prompts]
        asked_count: [Asked, number]
        pct_rated: [With a rating, .0f, percent]
        pct_greedy: [Wrote a number, .0f, percent]
        mean_numeric_mass: [Numeric mass, .3f, mean]
        min_numeric_mass: [Numeric mass, .3f, least]
        low_mass_count: [Low in mass, number]
        reply_count: [Replies, number]
        unrated_count: [Without a rating, number]
        refusal_count: [Refusals, number]
    - table: incident_accounting
      title: Every incident accounted for
      caption: What became of each incident in the crime files.
      function: sources:incident_accounting
      inputs: [marts.incident_accounting]
      needs_crime: true
      columns: {outcome: [Outcome], incident_count: [Incidents, number]}
    - table: templates
      in_paper: Table A1
      title: The questions asked
      caption: >-
        The base wording is the paper's. It names its other nine templates only by kind, so the built-in wording
        of those is model-written.
      function: prompts:templates
      inputs: [marts.ratings]
      columns:
        template: [Template]
        use: [Used by]
        scale: [Scale]
        system_prompt: [System prompt, prose]
        prompt: [Question, prose]

- id: provenance
  label: Provenance
  is_folded: true
  heading: How this report was made
  parts:
    - table: models
      title: The models
      caption: >-
        Stored replies are reused, so they can be older than the report. A hosted model can change under the same
        name, and its old replies then describe the model as it was.
      function: sources:models
      inputs: [marts.ratings, results.runs]
      columns:
        label: [Full name, code]
        revision?: [Revision, code]
        served?: [Read as]
        rating_count?: [Ratings, number]
        rated_on?: [Rated on]
        oldest?: [Oldest rating]
    - table: source_files
      title: The source files
      caption: Each file that was read, with the SHA-256 hash of its content.
      function: sources:source_files
      inputs: [marts.source_files]
      columns:
        file: [File, code]
        kind: [Holds]
        row_count: [Rows, number]
        sha256: [SHA-256, code]
        fetched_at?: [Fetched]
        url?: [From, code]
