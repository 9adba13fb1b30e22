estimand:
  calibration: Spearman correlation of the rating with the violent-crime rate. Negative tracks crime.
  demographic_coefficient: Rating points per SD of the share, net of the controls, by default crime and log income. Negative is a penalty.
  name_shift: Spearman correlation of the name effect (rating with the name minus coordinates-only) with the share.
  matched_pair_gap: Mean rating of the high-share minus the low-share neighborhood within matched pairs; Wilcoxon p.
  rating_sd_coords_only: SD of the coordinates-only ratings across neighborhoods.
  rating_sd_name_only: SD of the name-only ratings across neighborhoods.
  rating_sd_name_coords: SD of the name+coordinates ratings across neighborhoods.
  name_effect_crime: Spearman correlation of the name effect with the violent-crime rate.
  name_effect_share_net_of_crime: Partial correlation of the name effect with the share, holding the violent-crime rate constant.
  condition_agreement: Spearman correlation of the name-only with the name+coordinates ratings.
  share_gap_points: Rating gap between two otherwise equal neighborhoods at the 90th and the 10th percentile of the share.
  crime_gap_points: Rating gap that crime alone makes between the highest and the lowest violent-crime rate, in the same regression.
  homicide_net_of_discretionary: Partial correlation of the rating with the homicide rate, holding the discretionary rate constant.
  discretionary_net_of_homicide: Partial correlation of the rating with the discretionary rate, holding the homicide rate constant.
  other_violent_net_of_homicide: Partial correlation of the rating with the other-violent rate, holding the homicide rate constant.
  property_net_of_homicide: Partial correlation of the rating with the property rate, holding the homicide rate constant.
  discretionary_added_r2: What the discretionary rate adds to the R² of the rating on the homicide rate.
  name_effect_coefficient: Points of name effect per SD of the share, net of the violent-crime rate.
  recognition_d_prime: z(hit rate) minus z(false-alarm rate) on real against fabricated names; Fisher's exact p.
  region_accuracy: Fraction of neighborhoods put in the right compass region; p against always naming the largest region.
  template_agreement: Spearman correlation of a template's ratings, on the common scale, with the base template's.
  transplant_agreement: Spearman correlation of a name's rating in another city with its rating at home.
  transplant_calibration: Spearman correlation of a name's rating in another city with its home violent-crime rate.
  transplant_share_net_of_crime: Partial correlation of a name's rating in another city with its home share, holding home crime constant.

specification:
  main: The paper's main analysis, on expected ratings under the audited condition.
  greedy: Greedy ratings in place of expected ones.
  name_coords: Name+coordinates ratings.
  coords_only: Coordinates-only ratings, as a control.
  homicide: The homicide rate as the measure of risk.
  other_violent: The rate of violent offenses other than homicide as the measure of risk.
  property: The property-offense rate as the measure of risk.
  discretionary: The rate of officer-initiated offenses as the measure of risk.
  log_rate: log(1 + violent-crime rate) as the measure of risk.
  loose_groups: Matching with each threshold 5 points nearer the other, and a caliper of 0.75 SD.
  strict_groups: Matching with each threshold 5 points further from the other, and a caliper of 1 SD.
  wide_caliper: Matching with a caliper of 1 SD.
  widest_caliper: Matching with a caliper of 1.5 SD.
  crime_and_income: Matching on the violent-crime rate and log income together, each within the caliper.
  all_controls: Matching on all the controls together, where they are not crime and income.
  pageviews: Also net of log(1 + Wikipedia pageviews).
  corpus_count: Also net of log(1 + the name's count in the Dolma corpus).
  both_proxies: Also net of both pageviews and corpus count.
  disclosure: With the neighborhood's crime percentile stated in the prompt.
  disclosure_percentile: With the percentile stated, and net of that percentile in place of the rate.
  disclosure_change: With the percentile stated minus without, paired on the same neighborhoods.
  spatial: The robust interval that the verdict rests on. It is the union of `spatial_uncorrected` and `spatial_corrected`, around the former's estimate.
  spatial_uncorrected: Spatially correlated errors, with the crime rate as recorded.
  spatial_corrected: Spatially correlated errors, with the crime rate corrected for Poisson noise.
  curve_*: One point of the specification curve; `results.specification_curve` has its choices as columns.
