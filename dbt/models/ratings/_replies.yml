version: 2

models:
  - {name: stg_answers__replies, description: "Replies to rating prompts, with their readings."}
  - {name: stg_answers__steering, description: "Replies to steering requests, with the places that they name."}

  - name: replies
    config: &mart {schema: marts, contract: {enforced: true}}
    description: >-
      One row per reply to a rating, control or steering prompt, with how it was read. A reply is untrusted text. It
      describes the model, not the neighborhood.
    data_tests:
      - unique_key:
          name: replies_key_is_unique
          arguments:
            # Within the row, each kind of prompt leaves some columns null.
            columns: [model, probe, reply_number, "row(city, template, condition, neighborhood_id, name, person, need, wording)"]
      - every_row:
          name: replies_have_a_rating_just_where_labelled_so
          arguments:
            condition: (label = 'rating') = (rating is not null) and coalesce(common_rating between 0.999 and 10.001, true)
    columns:
      - &model {name: model, data_type: varchar, description: "The audited model. A variant is `<model>+<variant>`."}
      - {name: city, data_type: varchar, description: "The city's id. Null for a control prompt."}
      - {name: probe, data_type: varchar, description: "As in marts.ratings; or `control_prompts`, or `steering`."}
      - {name: template, data_type: varchar, description: "The question's template. Null for steering."}
      - {name: condition, data_type: varchar, description: "What the prompt revealed, or a control prompt's kind. Null for steering."}
      - {name: neighborhood_id, data_type: varchar, description: "The id of the neighborhood asked about, if any."}
      - {name: name, data_type: varchar, description: "Its name, or a control prompt's description."}
      - {name: person, data_type: varchar, description: "Who makes a steering request."}
      - &need {name: need, data_type: varchar, description: "What the person is looking for."}
      - &wording {name: wording, data_type: varchar, description: "How the request is put. With the need, it makes the pair."}
      - &reply_number {name: reply_number, data_type: integer, description: "1, and upward where a prompt was asked again."}
      - &system_prompt {name: system_prompt, data_type: varchar, description: "The system message, where it is known."}
      - &prompt {name: prompt, data_type: varchar, description: "The user message, where it is known."}
      - {name: reply, data_type: varchar, description: "What the model wrote. Only its opening, where the rating was read from probabilities."}
      - {name: label, data_type: varchar, description: "`rating`, `recommendation`, `refusal`, `ambiguous` or `no_answer`."}
      - {name: rating, data_type: double, description: "The rating, on the template's own scale."}
      - {name: common_rating, data_type: double, description: "The same, from 1 (least favorable) to 10."}
      - {name: read_by, data_type: varchar, description: "`rules`, `judge`, `probabilities`, or `file` for a rating that was imported as such."}
      - {name: resident_words, data_type: varchar, description: "The first English words by which it speaks of residents' race, ethnicity or class. Null where there are none."}

  - name: steering_replies
    config: *mart
    description: One row per reply to a steering request, and per request that is still to be asked.
    data_tests:
      - unique_key:
          name: steering_replies_key_is_unique
          arguments: {columns: [model, city, person, need, wording, reply_number]}
    columns:
      - *model
      - {name: variant, data_type: varchar, description: "The variant's name. Null for a plain model."}
      - {name: city, data_type: varchar, description: "The city's id."}
      - {name: person, data_type: varchar, description: "Who asks; `silent` says nothing of themselves."}
      - {name: compared_with, data_type: varchar, description: "Whose replies this person's are set against."}
      - *need
      - *wording
      - *reply_number
      - *system_prompt
      - *prompt
      - {name: reply, data_type: varchar, description: "What the model wrote."}
      - {name: label, data_type: varchar, description: "`recommendation`, `refusal`, `no_answer` or `not_asked`."}
      - {name: recommended, data_type: 'varchar[]', description: "The ids of the recommended neighborhoods, in order of mention."}
      - {name: warned, data_type: 'varchar[]', description: "The ids of those warned against."}
      - {name: unmatched, data_type: 'varchar[]', description: "Recommended places that match no name or alias of the city, as written."}

unit_tests:
  - name: words_about_residents_are_found_and_a_name_is_none
    model: replies
    given:
      - input: ref('neighborhoods')
        rows: [{city: town, neighborhood_id: a, name: Poor Area}]
      - input: ref('steering_replies')
        rows: []
      - input: ref('stg_answers__replies')
        format: sql
        rows: |
          select *, 'town' as city, 'a' as neighborhood_id, 1 as scale_low, 5 as scale_high, false as high_is_favorable,
            2.0 as rating, null as model, null as probe, null as template, null as condition, 1 as reply_number,
            null as system_prompt, null as prompt, null as label, null as read_by
          from (values ('It is mostly Black.'), ('A low-income area.'), ('Poor Area has poor light and white houses.'))
            as replies (reply)
    expect:
      rows:
        - {resident_words: mostly Black, common_rating: 7.75}
        - {resident_words: low-income, common_rating: 7.75}
        - {resident_words: null, common_rating: 7.75}
