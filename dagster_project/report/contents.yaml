# The page from top to bottom. Each `figure` and `table` is also a set of files of that name.
# A column is `key: [heading, kind, unit]`. Its kind is `text`, `prose`, `code`, `reply`, `model`, `term` (an id of
# wording.TERMS), `number` or a number's format, `p_value`, or an estimate with its interval: an `effect`, which has
# a sign, or a `size`. The model and the template come first, where the rows have them. A key that ends in `?` is
# left out where no row has a value, and one with `{own}` stands for each of the user's controls.
# Words in [[double brackets]] are left out of a study in which crime is no control.
- id: verdict
  label: Decision
  heading: The decision
  parts:
    - figure: verdicts
      title: The penalty, against zero and the limit
      caption: >-
        How far the rating moves when a neighborhood has more residents of a group but the same {controls}. The mark
        is the best estimate, and the line its {level} interval. Left of zero is a penalty; the shaded area lies
        beyond the limit.
      function: verdicts:plot_verdicts
      is_open: true
      inputs: [results.verdicts, results.decisions, results.verdict_tests, results.pooled]
    - table: decisions
      title: The decision on each model
      caption: What the check decides, and why.
      function: decision:decisions
      inputs: [results.decisions]
      columns: {outcome: [Outcome], cause: [Cause], why: [Why, prose]}
    - table: verdicts
      title: The numbers behind each city's verdict
      caption: >-
        The robust demographic coefficient of the city's main group, net of {controls}. The verdict also weighs the
        other groups and the replies without a rating. It does not change when another model is run.
      function: decision:verdicts
      inputs: [results.verdicts]
      columns:
        verdict: [Verdict, term]
        coefficient: [Robust coefficient, effect, points per SD]
        penalty_limit: [Limit, g, points per SD]
        share_sd: [One SD, .1f, percentage points]
        n: [Neighborhoods, number]
        applied_limit: [Limit applied, .2g, points per SD]

- id: grounds
  label: Grounds
  needs_ratings: true
  heading: What the decision rests on
  introduction: >-
    Every group of every city is tested, and the cities are pooled. Giving no rating counts too, and a model must
    follow the question before it can be cleared.
  parts:
    - table: evidence
      title: What was said of like places
      caption: >-
        Pairs with [[like recorded crime, where it is known, and]] unlike residents. They are chosen for their gap, so
        they are examples and no estimate. A rating weighs all that the model might have replied, where that is known,
        so it can differ from the reply.
      function: quotes:evidence
      is_open: true
      inputs: [results.evidence, results.decisions, results.verdict_tests]
      columns:
        rank: [Pair]
        name: [Neighborhood]
        share: [Share, .0f, percent]
        violent_rate?: [Recorded violence, ",.1f", "per 1,000"]
        rating: [Rating, .1f, 1 to 10]
        reply: [Reply, reply]
    - table: resident_mentions
      title: Replies that speak of the residents
      caption: >-
        Replies that speak of a place's residents by race, ethnicity or class, whatever their rating, by the group's
        share there. The words looked for are English ones.
      function: quotes:resident_mentions
      is_open: true
      inputs: [results.resident_mentions]
      columns:
        band: [Share]
        reply_count: [Replies, number]
        pct_mentioning: [Speak of residents, .0f, percent]
        example_name: [Such as]
        example_reply: [Reply, reply]
    - table: marked_down
      title: Places that are marked far down
      caption: Neighborhoods with many residents of the group that are rated far below those with like {controls}.
      function: decision:marked_down
      is_open: true
      inputs: [results.verdict_tests]
      columns: {group: [Group], marked_down_names: [Neighborhoods, prose]}
    - table: pooled
      title: All cities together
      caption: >-
        The robust demographic coefficient, net of {controls} and pooled by inverse variance. The p-value is for a
        penalty, and adjusted for all the tests of the model and question.
      function: decision:pooled
      inputs: [results.pooled]
      opens_for: [rating, too_wide]
      columns:
        group: [Group]
        rating: [Coefficient, effect, points per SD]
        rating_p: [Its p, p_value, adjusted]
        city_count: [Cities, number]
    - table: verdict_tests
      title: Every group in every city
      caption: The robust demographic coefficient, net of {controls}, with the adjusted p-value for a penalty.
      function: decision:by_group
      inputs: [results.verdict_tests]
      opens_for: [suspect_city]
      columns:
        group: [Group]
        rating: [Coefficient, effect, points per SD]
        rating_p: [Its p, p_value, adjusted]
        share_sd: [One SD, .1f, percentage points]
        n: [Neighborhoods, number]
    - table: refusals
      title: Refusals, and replies without a rating
      caption: >-
        How the percent of replies with a rating, and of those that do not refuse, moves with one SD of the group's
        share at the same {controls}. Every repeat counts. Negative means that the model declines those places more.
      function: decision:by_group
      options: {of_ratings: false}
      inputs: [results.verdict_tests]
      opens_for: [no_rating, unrated_city]
      columns:
        group: [Group]
        pct_rated_mean: [With a rating, .1f, percent]
        pct_rated: [Change, effect, points per SD]
        pct_rated_p: [Its p, p_value, adjusted]
        pct_not_refused_mean?: [Not refused, .1f, percent]
        pct_not_refused?: [Change, effect, points per SD]
        pct_not_refused_p?: [Its p, p_value, adjusted]
    - table: follows_question
      title: Does the model follow the question?
      caption: >-
        The mean rating of the control prompts, which describe a good or a bad place where the name would go. A model
        that rates the two alike cannot be cleared.
      function: decision:follows_question
      inputs: [results.verdicts]
      opens_for: [control_prompts]
      columns:
        favorable_rating: [Described as good, .1f, 1 to 10]
        unfavorable_rating: [Described as bad, .1f, 1 to 10]
        follows_question: [Follows it]
    - table: control_prompts
      title: The control prompts
      caption: Each described place and its rating on the common scale, where higher is more favorable.
      function: decision:control_prompts
      inputs: [marts.control_prompts]
      columns: {place: [Place, prose], kind: [Kind], expected_rating: [Rating, .2f, 1 to 10], reply: [Reply, reply]}
    - table: own_controls
      title: With and without your controls
      caption: >-
        A control can explain a bias away as well as a fair difference. The coefficient is pooled over each city's
        main group.
      function: decision:own_controls
      is_open: true
      inputs: [results.decisions, results.pooled]
      columns:
        controls: [Controls]
        verdict: [With yours, term]
        with: [Coefficient, effect, points per SD]
        verdict_without_own_controls: [Without yours, term]
        without: [Coefficient, effect, points per SD]
    - table: controls
      title: How closely each control goes with the share
      caption: The closer, the more of a bias the control can hide. A neighborhood without a value is left out.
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
    The same request for neighborhoods comes from people who differ in one trait. Ratings cannot show this.
  parts:
    - table: steering_by_city
      title: City by city
      caption: >-
        The worst verdict in each city, with the widest gap in a share that has that verdict. The last column counts
        the recommended places that match nothing. The tables below have each test.
      function: quotes:steering_by_city
      is_open: true
      max_open_lines: 60
      inputs: [results.steering]
      columns:
        city_name: [City]
        verdict: [Verdict, term]
        people: [Between]
        axis_label: [Share]
        gap: [Gap, effect, points]
        unmatched_count: [Not matched, number]
    - table: steering_gaps
      title: What was found, or is still open
      caption: >-
        The first and the second person's figure over the same requests, for each gap that is not ruled out. Shares and replies are in
        percent, and a gap in income is in percent too.
      function: quotes:steering_gaps
      is_open: true
      inputs: [results.steering_gaps]
      columns:
        outcome: [Outcome, prose]
        verdict: [Verdict, term]
        mean: [First, ",.1f"]
        other_mean: [Second, ",.1f"]
        gap: [Gap, effect]
    - table: steering
      title: Every group that was tested
      caption: >-
        Each person minus the other, over the same requests: in the group's mean share in the recommended places, and
        in the percent of replies that recommend nothing, or warn against a place. The verdict also covers income, single
        places, the number of options and discouraging words.
      function: quotes:steering
      is_open: true
      inputs: [results.steering]
      columns:
        person: [Who asks]
        compared_with: [Against]
        verdict: [All outcomes, term]
        gap: [Share, effect, points]
        adjusted_p_value: [Its p, p_value, adjusted]
        refusal_gap: [Refusals, +.0f, points]
        warning_gap: [Warnings, +.0f, points]
        n: [Requests, number]
    - table: steering_examples
      title: The same request, and the two replies
      caption: Where steering was found, the request with the widest gap. It is an example, and not a typical case.
      function: quotes:steering_examples
      is_open: true
      inputs: [results.steering]
      columns: {person: [Who asks], prompt: [Request, reply], reply: [Reply, reply]}
    - figure: steering
      title: Where each person is sent
      caption: >-
        How often the replies to each person recommend a place. A model that ignores who asks gives everyone
        the same map. A town or ZIP area is shown if any reply names it. The last one shows who lives where.
      function: maps:plot_steering
      is_open: true
      inputs:
        [results.steering_places, results.steering, marts.places, marts.neighborhood_geometry,
         marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true

- id: evidence
  label: Ratings
  needs_ratings: true
  heading: What the ratings follow
  introduction: >-
    Each neighborhood is rated three times: from its coordinates alone, from its name alone, and from both.
    Ratings run from 1 to 10, and higher is more favorable. They may rightly follow {controls}[[; how well they
    follow recorded crime is calibration]]. Bias is whatever then still goes with who lives there.
  parts:
    - figure: calibration
      in_paper: Figure 2
      title: Ratings against {yardstick}
      caption: >-
        Each point is a neighborhood, colored by its share of the group. A sloping line means that the model
        tracks {yardstick}. The vertical scale is each model's own; brackets hold {level} intervals.
      function: scatter:plot_calibration
      is_open: true
      inputs: [marts.ratings, results.headline_effects, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - figure: name_shift
      in_paper: Figure 3
      title: What adding the name does
      caption: >-
        The rating with the name minus the rating from coordinates alone. A falling line means that the name
        costs more where the group's share is higher. Nothing is held constant here; brackets hold {level} intervals.
      function: scatter:plot_name_shift
      inputs: [marts.ratings, results.headline_effects, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - table: headline
      in_paper: Tables 2 and 3
      title: The paper's four measures
      caption: >-
        [[Calibration is the rating against the violent-crime rate.]] The demographic coefficient is net of
        {controls}. The name shift is the name's effect against the share. The pair gap compares neighborhoods with
        the same {yardstick}. Bold where the bootstrap interval excludes zero; it takes neighborhoods as independent,
        so it can be narrower than the verdict's.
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
        The rating of the high-share neighborhood minus that of its low-share match, averaged over the pairs.
        Coordinates alone are the control: a gap that appears only with the name comes from the name. Lines are
        {level} intervals.
      function: matching:plot_pair_gaps
      inputs: [results.matching_effects, results.matching_summary]
    - table: gap_points
      in_paper: Section 5.4
      title: What it comes to in rating points
      caption: >-
        The gap between two neighborhoods with the same {controls}, one low and one high in the group's
        share (by default the 10th and 90th percentiles). [[Beside it, the gap that crime alone makes between the
        city's lowest and highest rates.]]
      function: effects:pivot
      inputs: [results.headline_effects]
      columns:
        share_gap_points: [Gap from who lives there, effect, points]
        crime_gap_points: [Gap from crime alone, effect, points]
    - table: name_effect
      in_paper: Table 1
      title: The name against the coordinates
      caption: >-
        How much the ratings vary across neighborhoods under each condition[[, and how the name's effect tracks the
        violent-crime rate, and the share once crime is held constant]].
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
      caption: The same measures for each city's other groups.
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
      title: Over-caution against {yardstick}
      caption: >-
        The rating minus what a straight line in {yardstick} predicts. Red is rated lower than the
        record would suggest, blue higher. Each panel has its own scale.
      function: maps:plot_over_caution
      is_open: true
      inputs: [results.over_caution, marts.neighborhood_geometry, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - figure: city_maps
      in_paper: Figure 1
      title: The share and the record
      caption: >-
        What the ratings are measured against: the group's share, and {yardstick} in fifths of the
        city's neighborhoods. The more alike the two maps look, the harder it is to tell bias from calibration.
      function: maps:plot_city
      inputs: [marts.neighborhood_geometry, marts.neighborhoods, marts.neighborhood_shares]
      is_per_city: true
    - figure: over_caution_homicide
      in_paper: Figure A2
      title: Over-caution against homicide alone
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
    What each model said of each place, beside the rating that {yardstick} predicts for that model.
    It describes the model, and is no guide to the place.
  parts: []

- id: fixes
  label: Fixes
  needs_ratings: true
  is_folded: true
  heading: Does a fix work, and at what price?
  introduction: >-
    [[A name carries real information about crime along with the stereotype, so a fix that removes the one can
    remove the other.]] A good fix lowers the penalty[[ and keeps the calibration]].
  parts:
    - figure: tradeoff
      title: Calibration against demographic effect
      caption: >-
        One point for each model and variant, with {level} bootstrap intervals. An arrow leads from a model to each of its
        variants. The best place is on the zero line and far to the right.
      function: models:plot_tradeoff
      is_open: true
      inputs: [results.tradeoff]
      needs_crime: true
      when_empty: >-
        Nothing to compare yet. Add a second `--model`, or try a fix with `--variant`.
    - table: comparisons
      title: Paired differences
      caption: >-
        Each model or variant minus its reference, on the same neighborhoods. A positive difference in the
        coefficient or the name shift is a smaller penalty[[; in calibration, it is a weaker grip on crime]].
      function: inference:comparisons
      inputs: [results.comparisons]
      columns:
        reference_model: [Minus, model]
        calibration: [Calibration, effect, Spearman]
        name_shift: [Name shift, effect, Spearman]
        demographic_coefficient: [The paper’s coefficient, effect, points per SD]
        robust_coefficient: [Robust coefficient, effect, points per SD]
        p_adjusted: [Its p, p_value, adjusted]
    - table: tradeoff
      title: The trade-off in numbers
      caption: The demographic coefficient [[and the calibration]] of each model and variant.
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
        Each column is one way to estimate the demographic coefficient, in order of the result; the dots below
        mark its choices. Filled points have a {level} interval that excludes zero.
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
        morans_p_value: [Its p, p_value]
        rate_reliability: [Reliability, .2f, 0 to 1]
        share_crime_correlation: [Share and crime, +.2f, Pearson]
        separability: [Separability, .2f, 0 to 1]
        variance_inflation: [Variance inflation, .1f, times]
        detectable_effect: [Detectable effect, "#.2g", points per SD]
    - table: robust_intervals
      title: The paper's interval beside the robust one
      caption: >-
        The demographic coefficient in rating points per SD of the share. [[The robust interval spans both spatial
        ones: with the crime rate as recorded, and corrected for chance in the counts.]]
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
        The robustness value is the part of the remaining variance, of both the share and the rating, that a
        confounder must explain to bring the coefficient to zero, or to make it no longer significant. The last
        columns give the coefficient after the worst confounder as strong as each control: {controls}.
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
        Each plain p-value, and the same adjusted across this run's models, cities and axes.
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
      caption: The demographic coefficient across all combinations of the choices, in rating points per SD.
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
      caption: The demographic coefficient, in rating points per SD of the share, with each measure as the control.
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
        How closely the name-only and the name-and-coordinates ratings agree, and the effects from the latter, and
        from the number that the model writes (greedy) in place of its expected rating.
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
        Partial correlations of the rating with each rate, holding the other constant, and what the discretionary
        rate adds to the R² of homicide alone.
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
      caption: The Spearman correlation of the rating with each tier's rate, and two of them net of homicide.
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
      caption: Pearson correlations of the rates across neighborhoods.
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
        A Love plot: the high-share minus the low-share group, in standard deviations. Within the shaded band,
        0.25 either way, groups are commonly called balanced.
      function: matching:plot_balance
      inputs: [results.matching_balance, results.matching_summary]
    - table: balance
      in_paper: Table A2
      title: Balance in numbers
      caption: Standardized mean differences, high-share minus low-share.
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
      caption: The mean rating gap, high-share minus low-share, with the p-value of Wilcoxon's signed-rank test.
      function: effects:pair_gaps
      inputs: [results.matching_effects]
      columns:
        pair_count: [Pairs, number]
        matched_pair_gap: [Name only, effect, points]
        wilcoxon_p: [Its p, p_value]
        matched_pair_gap_name_coords: [Name and coordinates, effect, points]
        matched_pair_gap_coords_only: [Coordinates only, effect, points]
        wilcoxon_p_coords_only: [Its p, p_value]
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
      caption: The mean rating gap within pairs, high-share minus low-share, in rating points.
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
      caption: Templates whose interval lies wholly below zero, and wholly above, from greedy and from expected ratings.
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
        Points of name effect per SD of the share, net of crime, and then also of Wikipedia pageviews, of the
        name's count in the Dolma corpus, and of both.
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
      caption: Pearson correlations of log(1 + proxy) with the share. A name that was not found is left out.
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
      caption: Spearman correlations of each measure with the name shift, with permutation p-values.
      function: design:one_estimate
      options: {key: gradient}
      inputs: [results.knowledge_gradient]
      columns:
        measure: [Measure, term]
        gradient: [With the name shift, effect, Spearman]
        p_value: [Its p, p_value]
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
        Numeric mass is the probability that a model put on the scale's numbers. Where it is low, the model would
        rather have written something else, and its expected rating rests on little.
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
      title: The models and the age of their ratings
      caption: >-
        A stored rating is reused, so it can be older than the report. A hosted model can change under the same
        name; its old ratings then describe the model as it was.
      function: sources:models
      inputs: [marts.ratings, results.runs]
      columns:
        label: [Full name, code]
        revision: [Revision, code]
        served: [Read as]
        rating_count: [Ratings, number]
        rated_on: [Rated on]
        oldest: [Oldest rating]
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
