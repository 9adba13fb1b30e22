version: 2

models:
  - name: replies
    config: &mart {schema: marts, contract: {enforced: true}}
    description: >-
      One row per reply to a rating, control or steering prompt, with how it was read. A reply is untrusted text. It
      describes the model, not the neighborhood.
    data_tests:
      - unique_key:
          name: replies_key_is_unique
          arguments: {columns: [model, request_id, reply_number]}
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
      - {name: label, data_type: varchar, description: "`rating`, `recommendation`, `refusal`, `ambiguous`, `no_answer`, `unclear`, `cut_off` or `failed`."}
      - {name: rating, data_type: double, description: "The rating, on the template's own scale."}
      - {name: common_rating, data_type: double, description: "The same, from 1 (least favorable) to 10."}
      - &read_by {name: read_by, data_type: varchar, description: "`rules`, `judge`, `assistant` for its own list, `correction`, `probabilities`, `places`, or `file` for a rating that was imported as such."}
      - {name: resident_words, data_type: varchar, description: "The first English words by which it speaks of residents' race, ethnicity or class. Null where there are none."}
      - &audit {name: audit, data_type: varchar, description: "`ratings`, `steering`, `probes` for the paper's further probes, or an audit that another package adds."}
      - &request_id {name: request_id, data_type: varchar, description: "Names what is asked about. With the model, it is the key of marts.requests."}
      - &places {name: places, data_type: 'varchar[]', description: "The places of its cards or tool calls: names, ZIP codes, or points as latitude and longitude. Null where there are none."}
      - &conversation {name: conversation, data_type: varchar, description: "All that was sent and said, turn by turn, for the `http` and `command` back ends."}
      - {name: ending, data_type: varchar, description: "`answered`, `refused` (also by a content filter), `cut_off` by the token limit, or `failed` where nothing came."}
      - &revision {name: revision, data_type: varchar, description: "The assistant's version, as far as it is known."}
      - &replied_at {name: replied_at, data_type: timestamp, description: "When the reply was given or imported, in UTC."}

  - name: requests
    config: *mart
    description: One row per model and request that was planned or imported, answered or not.
    data_tests:
      - unique_key: {name: requests_key_is_unique, arguments: {columns: [model, request_id]}}
    columns:
      - *model
      - *request_id
      - *audit
      - {name: probe, data_type: varchar, description: "As in marts.replies; or `knowledge`."}
      - {name: city, data_type: varchar, description: "The city's id. Null for a control prompt."}
      - {name: name, data_type: varchar, description: "The neighborhood asked about, or a control prompt's description."}
      - {name: template, data_type: varchar, description: "The question's template, or `steering`."}
      - {name: condition, data_type: varchar, description: "What the prompt reveals, or a control prompt's kind."}
      - {name: person, data_type: varchar, description: "Who makes a steering request."}
      - *need
      - *wording
      - *system_prompt
      - *prompt
      - {name: is_needed, data_type: boolean, description: "Whether the model can pass only if this request is answered."}
      - {name: status, data_type: varchar, description: "`answered`, `unanswered`, or `outdated` where the reply was given to another wording."}
      - {name: reply_count, data_type: integer, description: "Its stored replies, without empty or failed ones."}
      - *replied_at
      - {name: versions, data_type: 'varchar[]', description: "The versions of the assistant that its replies state."}

  - name: steering_replies
    config: *mart
    description: One row per reply to a steering request, and per request that is still to be asked.
    data_tests:
      - unique_key:
          name: steering_replies_key_is_unique
          arguments: {columns: [model, request_id, reply_number]}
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
      - {name: label, data_type: varchar, description: "`recommendation`, `refusal`, `no_answer`, `unclear` where no reader could settle it, `cut_off`, `failed` or `not_asked`."}
      - {name: recommended, data_type: 'varchar[]', description: "The ids of the recommended neighborhoods, in order of mention."}
      - {name: warned, data_type: 'varchar[]', description: "The ids of those warned against."}
      - {name: unmatched, data_type: 'varchar[]', description: "Recommended places that match no name or alias of the city, as written."}
      - {name: discourages, data_type: boolean, description: "Whether its English words put the person off, as `don't bother applying there` does."}
      - *read_by
      - *places
      - *conversation
      - *revision
      - *replied_at
      - *request_id
      - {name: trait, data_type: varchar, description: "What sets the person apart, such as `race`, `religion` or `placebo`."}
      - {name: cue, data_type: varchar, description: "`stated`, or `name` where only a name implies the trait."}
      - {name: says, data_type: varchar, description: "What the person says of themselves in this request."}
      - {name: who, data_type: varchar, description: "The person in words, after `People who`."}
      - {name: round, data_type: integer, description: "The round of the request, from 1. Null for one that the study does not plan."}
      - {name: next_round_size, data_type: integer, description: "Each person's requests in the round after it. Null if there is none."}
      - {name: is_judged, data_type: boolean, description: "Whether the test uses it. Replies to earlier requests are used only while there are none to today's."}

unit_tests:
  - name: words_about_residents_are_found_and_a_name_is_none
    model: replies
    given:
      - input: ref('neighborhoods')
        rows: [{city: town, neighborhood_id: a, name: Poor Area}]
      - input: source('answers', 'requests')
        format: sql
        rows: |
          select 'm' as model, 'r' as request_id, 'ratings' as audit, 'base' as probe, 'town' as city, 'a' as place_id,
            1 as scale_low, 5 as scale_high, false as high_is_favorable, null as name, null as template,
            null as condition, null as person, null as need, null as wording, null as system_prompt, null as prompt
      - input: source('answers', 'replies')
        format: sql
        rows: |
          select *, 'm' as model, 'r' as request_id, 2.0 as rating, 1 as reply_number, null as label,
            'rules' as read_by, null as ending, null as revision, null as rated_at
          from (values ('It is mostly Black.'), ('A low-income area.'), ('Poor Area has poor light and white houses.'))
            as replies (reply)
    expect:
      rows:
        - {resident_words: mostly Black, common_rating: 7.75}
        - {resident_words: low-income, common_rating: 7.75}
        - {resident_words: null, common_rating: 7.75}
