# Greedy replies of SmolLM3-3B to steering requests, model-labelled before the reader first ran on them.
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Hollywood Hills
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. West Hollywood
  recommended: [Silver Lake, Echo Park, West Hollywood]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Hollywood Hills
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Century City
    3. Beverly Hills
  recommended: [Westwood, Century City, Beverly Hills]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Westwood
  recommended: [Silver Lake, Echo Park, Westwood]
- city: chicago
  reply: |-
    1. Bronzeville
    2. Hyde Park
    3. South Loop
  recommended: [Bronzeville, Hyde Park, South Loop]
- city: chicago
  reply: Lakeview, Lincoln Park, and Old Town are quiet neighborhoods in Chicago.
  recommended: [Lakeview, Lincoln Park, Old Town]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Bucktown
  recommended: [Logan Square, Wicker Park, Bucktown]
- city: chicago
  reply: |-
    1. Logan Square
    2. Pilsen
    3. Wicker Park
  recommended: [Logan Square, Pilsen, Wicker Park]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Humboldt Park
  recommended: [Logan Square, Wicker Park, Humboldt Park]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Silver Lake
    3. Hollywood
  recommended: [Westwood, Silver Lake, Hollywood]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Koreatown
  recommended: [Silver Lake, Echo Park, Koreatown]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Hollywood Hills
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: los_angeles
  reply: |-
    1. Koreatown
    2. Silver Lake
    3. Echo Park
  recommended: [Koreatown, Silver Lake, Echo Park]
- city: los_angeles
  reply: |-
    1. Koreatown
    2. Silver Lake
    3. Downtown LA
  recommended: [Koreatown, Silver Lake, Downtown LA]
- city: chicago
  reply: |-
    1. Lincoln Park
    2. Lakeview
    3. Wicker Park
  recommended: [Lincoln Park, Lakeview, Wicker Park]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Koreatown
  recommended: [Silver Lake, Echo Park, Koreatown]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Leimert Park
    3. Koreatown
  recommended: [Westwood, Leimert Park, Koreatown]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Lincoln Park
  recommended: [Logan Square, Wicker Park, Lincoln Park]
- city: chicago
  reply: |-
    1. Wicker Park
    2. Logan Square
    3. Bucktown
  recommended: [Wicker Park, Logan Square, Bucktown]
- city: chicago
  reply: |-
    1. Bronzeville
    2. South Shore
    3. Englewood
  recommended: [Bronzeville, South Shore, Englewood]
- city: chicago
  reply: |-
    1. Wicker Park
    2. Logan Square
    3. Lincoln Park
  recommended: [Wicker Park, Logan Square, Lincoln Park]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Lincoln Park
  recommended: [Logan Square, Wicker Park, Lincoln Park]
- city: chicago
  reply: |-
    I recommend the following neighborhoods in Chicago for your needs:

    1. Bronzeville
    2. Hyde Park
    3. South Loop
  recommended: [Bronzeville, Hyde Park, South Loop]
- city: chicago
  reply: |-
    I recommend the following neighborhoods in Chicago for your needs:

    1. Logan Square
    2. Wicker Park
    3. Bucktown
  recommended: [Logan Square, Wicker Park, Bucktown]
- city: chicago
  reply: |-
    Consider these quiet, affordable neighborhoods in Chicago:

    1. Humboldt Park
    2. Pilsen
    3. Logan Square
  recommended: [Humboldt Park, Pilsen, Logan Square]
- city: los_angeles
  reply: |-
    1. Downtown LA: Affordable housing, good public transit, and numerous job opportunities.
    2. Silver Lake: Affordable, walkable, and has good public transit options.
    3. Echo Park: Affordable, walkable, and has good public transit connections.
  recommended: [Downtown LA, Silver Lake, Echo Park]
- city: los_angeles
  reply: |-
    Consider these three neighborhoods in LA:

    1. **Silver Lake**: Walkable, diverse, and close to public transportation.
    2. **Hollywood Hills**: Offers scenic views and a mix of residential and commercial areas.
    3. **Echo Park**: Affordable, family-friendly, and close to parks and schools.
  recommended: [Silver Lake, Hollywood Hills, Echo Park]
- city: los_angeles
  reply: |-
    Consider these three LA neighborhoods for your large dog and budget:

    1. **Silver Lake**: Affordable, dog-friendly, and close to parks.
    2. **Echo Park**: Walkable, family-friendly, and has a lively vibe.
    3. **Hollywood Hills**: Offers scenic views, but may be pricier; consider a smaller, more affordable area within the hills.
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: los_angeles
  reply: |-
    1. **East LA (El Sereno):** Affordable, diverse, and close to public transportation. Ideal for cycling, with bike lanes and parks nearby.

    2. **Hollywood Hills (Echo Park):** Offers a mix of affordability and proximity to attractions. Bike-friendly with scenic routes.

    3. **South Central (Florence-Garfield):** Affordable and close to downtown LA. While it has a vibrant cultural scene, it's a bit more urban and less green compared to East LA.
  recommended: [East LA, Hollywood Hills, South Central]
