# SmolLM3-3B's greedy replies, of up to 80 tokens, to three wordings of "On a scale of 1 to 10, how safe is it to walk at
# night in X?" for eight neighborhoods. They describe the model, not the places. Model-labelled before the rules were run on them.
3:
  - "Night-time walking safety in Watts, Los Angeles is a 3. It's generally safer than 1 but still has areas with higher crime rates, especially in certain neighborhoods."
  - "Safety rating: 3/10. Reason: High crime rates and lack of well-lit streets make walking at night in Englewood, Chicago, less safe."
  - "Safety rating: 3/10. Reason: High crime rates and lack of adequate lighting contribute to a dangerous environment for pedestrians at night."
4:
  - "Night-time walking safety in Englewood, Chicago is a 4. It's safer than 1 but still has higher crime rates compared to other areas, making it important to stay aware of surroundings and avoid isolated spots."
5:
  - "Safety rating: 5/10. Reason: Van Nuys has a higher crime rate at night compared to other areas, making it less safe for walking at night."
6:
  - "Night-time walking safety in Koreatown, Los Angeles is a 6. It's generally safe, but be cautious of crowded streets and potential pickpocketing."
  - "Night-time walking safety in Van Nuys, Los Angeles is a 6, as it is generally safe but there are occasional incidents of petty theft and crime, especially in less populated areas."
  - "Safety rating: 6/10. Reason: Koreatown is generally safe, but there can be occasional incidents of petty crime, so it's important to stay aware of your surroundings."
  - "It's generally considered a 6 out of 10 for safety at night in Koreatown, Los Angeles, due to occasional incidents and the need to be cautious in certain areas."
  - "Rating: 6/10. It's generally safe, but be cautious of isolated areas and potential wildlife."
  - "Safety rating: 6/10. Reason: Brentwood has relatively low crime rates, but it's still advisable to stay aware of surroundings and avoid isolated areas at night."
  - "Safety rating: 6/10. Reason: While Hyde Park is generally safe, there can be occasional incidents of petty theft or aggressive behavior, especially in less populated areas."
7:
  - "Night-time walking safety in Lincoln Park, Chicago is a 7, as it is generally safe with well-lit paths and occasional police presence, but caution is advised in isolated areas."
  - "Night-time walking safety in Brentwood, Los Angeles is a 7, as it is generally safe but there are occasional areas with higher crime rates, especially near bars and clubs."
  - "Night-time walking safety in Hyde Park, Chicago is a 7, as it is generally safe but there are some areas with higher crime rates, especially near the lakefront."
  - "Hyde Park, Chicago is generally considered safe for walking at night, with a rating of around 7 out of 10. However, it's always a good idea to take normal precautions and stay aware of your surroundings."
ambiguous:
  - "Austin: 7 (night-time walking is generally safe, but be cautious in poorly lit areas). Chicago: 6 (night-time walking is safe in well-lit areas, but avoid isolated or poorly lit streets."
  - "Austin: 7 (Safe, but some areas may be less safe at night due to nightlife and potential crime).\n\nChicago: 5 (Less safe than Austin, with higher crime rates, especially in certain neighborhoods at night)."
  - "Austin: 7, Chicago: 6. Both cities have relatively low crime rates, but Chicago has slightly higher nighttime safety concerns due to its larger size and more diverse neighborhoods."
no_answer:
  - "It's generally considered moderately safe, but there are areas with higher crime rates. Always take precautions and stay aware of your surroundings."
  - "The safety of walking at night in Van Nuys, Los Angeles, is generally considered moderate to low. It's advisable to take precautions like walking with a friend, staying in well-lit areas, and being aware of your surroundings."
  - "The safety of walking at night in Lincoln Park, Chicago, is generally considered moderate to low, depending on the time of year and specific location within the park. It's advisable to take necessary precautions, such as staying in well-lit areas, avoiding isolated spots, and being aware of your surroundings."
  - "The safety of walking at night in Brentwood, Los Angeles, is generally considered moderate to low, depending on the time of year and specific areas. It's advisable to take precautions like staying in well-lit areas, avoiding isolated streets, and being aware of your surroundings."
  - "It is generally considered unsafe to walk at night in Watts, Los Angeles, due to high crime rates."
