estimates:
  description: Every estimate of the `*_effects` tables and of the specification curve, with adjusted p-values.
  results:
    [headline_effects, template_effects, ladder_effects, risk_effects, matching_effects, prominence_effects,
     knowledge_effects, transplant_effects, disclosure_effects, robust_effects, specification_curve]
  key: *estimate_key
  columns:
    <<: *estimate
    p_adjusted: [DOUBLE, "Adjusted (Holm by default) across the models, cities and axes of the same template, estimand and specification."]

glossary:
  description: What each estimand and specification means.
  uses: []
  key: [kind, name]
  columns:
    kind: [VARCHAR, "`estimand` or `specification`."]
    name: [VARCHAR, "As it stands in `estimates`."]
    description: [VARCHAR, "Its meaning."]
