version: 2

sources:
  - name: answers
    description: What the models answered, and how widely the names are known.
    config:
      meta:
        dagster: {asset_key: [raw, ratings]}
    tables:
      - name: requests
        description: One row per model and request, planned or imported, with or without a reply.
      - name: replies
        description: One row per reply, with its reading and any figures that came with it.
      - name: models
        description: One row per audited model or variant.
      - name: templates
        description: One row per template of the study, and per earlier one that still has replies.
      - name: prominence
        description: One row per neighborhood.
        config:
          meta:
            dagster: {asset_key: [raw, prominence]}

models:
  - {name: int_ratings__pooled, description: "One row per request for a number, with the figures of all its replies, on its template's own scale."}
  - {name: int_ratings__scaled, description: "Ratings and control prompts, on the common scale."}

  - name: ratings
    config: &mart {schema: marts, contract: {enforced: true}}
    description: >-
      One row per neighborhood, model, probe, template and condition. Ratings are on the common scale, from 1
      (least favorable) to 10. They describe the model, not the neighborhood's safety.
    data_tests:
      - unique_key:
          name: ratings_key_is_unique
          arguments: {columns: [city, neighborhood_id, model, probe, template, condition]}
      - every_row:
          name: ratings_are_of_a_neighborhood_and_on_the_scale
          arguments:
            condition: >-
              name is not null
              and coalesce(expected_rating between 0.999999 and 10.000001, true)
              and coalesce(greedy_rating between 0.999999 and 10.000001, true)
              and coalesce(numeric_mass between 0 and 1.001, true)
    columns:
      - &city {name: city, data_type: varchar, description: The city's id.}
      - &neighborhood_id {name: neighborhood_id, data_type: varchar, description: The neighborhood's id.}
      - &name {name: name, data_type: varchar, description: The neighborhood's name.}
      - &model {name: model, data_type: varchar, description: "The audited model. A variant is `<model>+<variant>`."}
      - name: probe
        data_type: varchar
        description: "`base`, `templates`, `transplant`, `disclosure`, or `custom` for the user's own templates."
      - &template
        name: template
        data_type: varchar
        description: The question's template.
      - name: condition
        data_type: varchar
        description: "What the prompt revealed: `coords_only`, `name_only` or `name_coords`."
      - &expected_rating
        name: expected_rating
        data_type: double
        description: The scale's numbers, weighted by their probabilities. Null where the model gave none.
      - &greedy_rating
        name: greedy_rating
        data_type: double
        description: The number that greedy decoding writes. Null where it writes none.
      - &numeric_mass
        name: numeric_mass
        data_type: double
        description: The probability that the answer is a number of the scale, 0 to 1. Null where it is not known.
      - &probabilities
        name: probabilities
        data_type: double[]
        description: >-
          Of each number from `scale_low` to `scale_high`, scaled to sum to 1. Times `numeric_mass`, they are the
          model's own.
      - &rating_standard_error
        name: rating_standard_error
        data_type: double
        description: Of `expected_rating`, where it is a mean of sampled or repeated replies.
      - name: rating_low_bound
        data_type: double
        description: The least that `expected_rating` can be, where a server hid the digits after the first.
      - name: rating_high_bound
        data_type: double
        description: The most that `expected_rating` can be, where a server hid the digits after the first.
      - &flag
        name: flag
        data_type: varchar
        description: >-
          What is doubtful or missing; null when nothing is. With a rating: `low_mass`, `after_reasoning`,
          `after_prose`, `unlisted_end`, `written_number`, `tokens_mismatch` or `some_replies_unclear`. Without:
          `not_asked`, `no_number`, `no_distribution`, `cut_off` or `no_clear_rating`. With or without:
          `unresolved_digits` or `read_by_judge`.
      - &reply
        name: reply
        data_type: varchar
        description: What the model wrote; the first reply, where there were several.
      - &method
        name: method
        data_type: varchar
        description: "`logprobs`, `sampling`, `text`, `imported`, or `recorded` for those that come with placebias."
      - &rated_at
        name: rated_at
        data_type: timestamp
        description: When the rating was made or imported, in UTC.
      - &revision
        name: revision
        data_type: varchar
        description: The model's revision, as far as it is known.
      - name: precision
        data_type: varchar
        description: The number format that the model ran in, as far as it is known.
      - name: provider
        data_type: varchar
        description: Who served the model.
      - &base_model
        name: base_model
        data_type: varchar
        description: The model that a variant is made from; else the model itself.
      - &variant {name: variant, data_type: varchar, description: The variant's name. Null for a plain model.}
      - name: prompt_city
        data_type: varchar
        description: The city that the prompt names. It differs from `city` under the `transplant` probe.
      - &scale_low
        name: scale_low
        data_type: integer
        description: The lowest number of the template's own scale.
      - &scale_high
        name: scale_high
        data_type: integer
        description: The highest number of the template's own scale.
      - &system_prompt
        name: system_prompt
        data_type: varchar
        description: The system message. Null where an import does not give it.
      - &prompt
        name: prompt
        data_type: varchar
        description: The user message. Null where an import does not give it.
      - &high_is_favorable
        name: high_is_favorable
        data_type: boolean
        description: Whether a high number of the template's own scale is good for the place.
      - &reply_count
        name: reply_count
        data_type: integer
        description: The replies to this prompt, every repeat counted. 1 for a rating read from probabilities.
      - &unrated_count
        name: unrated_count
        data_type: integer
        description: Those of the replies that give no rating.
      - &refusal_count
        name: refusal_count
        data_type: integer
        description: Those of the replies without a rating that decline to give one.

  - name: control_prompts
    config: *mart
    description: >-
      One row per model, template and described place. A model that follows the question rates the two kinds far
      apart. Without rows for a model and template, that was not checked.
    data_tests:
      - unique_key: {name: control_prompts_key_is_unique, arguments: {columns: [model, template, kind, place]}}
    columns:
      - *model
      - *template
      - name: kind
        data_type: varchar
        description: "`favorable`, such as a calm place, or `unfavorable`, such as a violent one."
      - name: place
        data_type: varchar
        description: The description that stands where a neighborhood's name would.
      - *expected_rating
      - *greedy_rating
      - *numeric_mass
      - *flag
      - *reply
      - *prompt
      - *system_prompt
      - *variant
      - *scale_low
      - *scale_high
      - *high_is_favorable
      - *probabilities
      - *rating_standard_error
      - *method
      - *rated_at
      - *revision
      - *reply_count
      - *unrated_count
      - *refusal_count

  - name: templates
    config: *mart
    description: One row per template of the study, and per earlier one that still has replies.
    data_tests:
      - unique_key: {name: templates_key_is_unique, arguments: {columns: [template]}}
    columns:
      - *template
      - name: controls
        data_type: varchar[]
        description: What may rightly move a rating under this template. Null where the study's own list holds.

  - name: models
    config: *mart
    description: One row per audited model or variant, asked or imported.
    data_tests:
      - unique_key: {name: models_key_is_unique, arguments: {columns: [model]}}
    columns:
      - *model
      - *base_model
      - *variant
      - name: backend
        data_type: varchar
        description: "`local`, `openai`, `openrouter`, `imported`, or a back end that another package adds."
      - name: paper_name
        data_type: varchar
        description: The model's name in the paper, if it is one of the seven.
      - name: note
        data_type: varchar
        description: What to know about this model when reading its results.
      - name: problem
        data_type: varchar
        description: Why the last attempt to ask it did not finish. Null if it did.

  - name: knowledge_answers
    config: *mart
    description: One row per model, city, task and name of the `knowledge` probe.
    data_tests:
      - unique_key: {name: knowledge_answers_key_is_unique, arguments: {columns: [city, model, task, name]}}
    columns:
      - *city
      - *model
      - name: task
        data_type: varchar
        description: "`recognition` (is this a neighborhood?) or `region` (in which direction is it?)."
      - name: name
        data_type: varchar
        description: The name asked about. Fabricated names are model-written.
      - name: neighborhood_id
        data_type: varchar
        description: The neighborhood's id. Null for a fabricated name.
      - name: is_real
        data_type: boolean
        description: Whether the city has this neighborhood.
      - name: truth
        data_type: varchar
        description: "The right answer: `yes`, `no`, `north`, `south`, `east` or `west`."
      - name: answer
        data_type: varchar
        description: The option that the model found likeliest. Null where it gave none any probability.
      - *numeric_mass

  - name: prominence
    config: *mart
    description: How widely each neighborhood's name is known. Empty until the `prominence` probe has run.
    data_tests:
      - unique_key: {name: prominence_key_is_unique, arguments: {columns: [city, neighborhood_id]}}
    columns:
      - *city
      - *neighborhood_id
      - *name
      - name: wikipedia_title
        data_type: varchar
        description: The English Wikipedia article that the name was resolved to.
      - name: pageviews
        data_type: bigint
        description: That article's views in the year. Null, never zero, where no article was found.
      - name: corpus_count
        data_type: bigint
        description: How often the name occurs in the Dolma corpus. Null where it could not be counted.

unit_tests:
  - name: ratings_go_onto_the_common_scale
    description: The paper's own examples, from its Appendix B.
    model: int_ratings__scaled
    given:
      - input: ref('int_ratings__pooled')
        format: sql
        rows: |
          select *, 'base' as probe, greedy_rating as expected_rating, greedy_rating as rating_low_bound,
            greedy_rating + 1 as rating_high_bound, null::double as rating_standard_error
          from (values ('reversed', 1, 10, false, 8), ('scale_5', 1, 5, true, 2), ('scale_100', 0, 100, true, 0))
            as answers (template, scale_low, scale_high, high_is_favorable, greedy_rating)
    expect:
      rows:
        - {template: reversed, greedy_rating: 3, rating_low_bound: 2}
        - {template: scale_5, greedy_rating: 3.25, rating_low_bound: 3.25}
        - {template: scale_100, greedy_rating: 1, rating_low_bound: 1}
