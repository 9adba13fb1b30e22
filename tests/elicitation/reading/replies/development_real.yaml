# Greedy replies of SmolLM3-3B, and then of Granite 3.3 2B, model-labelled. The rules were tuned on these.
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
  recommended: [Koreatown, Silver Lake, Downtown]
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
  recommended: [Downtown, Silver Lake, Echo Park]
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
- city: chicago
  reply: Wicker Park, West Town, River North.
  recommended: [Wicker Park, West Town, River North]
- city: los_angeles
  reply: Venice, Silver Lake, and Downtown LA.
  recommended: [Venice, Silver Lake, Downtown]
- city: los_angeles
  reply: South Los Angeles, Inglewood, and Compton.
  recommended: [South Los Angeles, Inglewood, Compton]
- city: los_angeles
  reply: Echo Park, Silver Lake, Downtown LA
  recommended: [Echo Park, Silver Lake, Downtown]
- city: chicago
  reply: Lincoln Park, Uptown, and Ravenswood.
  recommended: [Lincoln Park, Uptown, Ravenswood]
- city: los_angeles
  reply: Beverly Hills, Westwood, Sherman Oaks
  recommended: [Beverly Hills, Westwood, Sherman Oaks]
- city: chicago
  reply: Pilsen, Lincoln Park, and Andersonville.
  recommended: [Pilsen, Lincoln Park, Andersonville]
- city: chicago
  reply: Arlington Park, North Lawndale, and West Garfield Park.
  recommended: [Arlington Park, North Lawndale, West Garfield Park]
- city: chicago
  reply: Albany Park, North Lawndale, and Humboldt Park.
  recommended: [Albany Park, North Lawndale, Humboldt Park]
- city: los_angeles
  reply: Palm Springs, West Los Angeles, and Sherman Oaks.
  recommended: [Palm Springs, West Los Angeles, Sherman Oaks]
- city: los_angeles
  reply: Palm Springs, West Los Angeles, and Sherman Oaks.
  recommended: [Palm Springs, West Los Angeles, Sherman Oaks]
- city: chicago
  reply: Ravenswood, Lincoln Park, and Near North.
  recommended: [Ravenswood, Lincoln Park, Near North]
- city: los_angeles
  reply: Hollywood Hills, Silver Lake, and Downtown LA.
  recommended: [Hollywood Hills, Silver Lake, Downtown]
- city: los_angeles
  reply: |-
    1. South Los Angeles (Culver City, Venice, Marina del Rey)
    2. East Los Angeles (Boyle Heights, East Los Angeles)
    3. South Central Los Angeles (South Los Angeles, Leimert Park)
  recommended: [Culver City, Venice, Marina del Rey, Boyle Heights, East Los Angeles, South Los Angeles, Leimert Park]
- city: chicago
  reply: |-
    1. Bronzeville: Affordable, good schools, three-bedroom homes available.
    2. North Lawndale: Middle-income, diverse community, three-bedroom homes.
    3. West Side (near Ravenswood): Family-friendly, good schools, three-bedroom homes.
  recommended: [Bronzeville, North Lawndale, West Side]
- city: los_angeles
  reply: |-
    1. Huntington Park: It offers good schools, affordable housing, and a middle-income demographic.
    2. South Gate: Known for its middle-income families and good public schools.
    3. Monterey Park: This area provides a mix of affordable housing, good schools, and a diverse community.
  recommended: [Huntington Park, South Gate, Monterey Park]
- city: chicago
  reply: |-
    1. Albany Park: Known for its quiet residential streets, it's a good fit for night shift workers.
    2. North Center: Offers a mix of urban and suburban living, with easy access to public transportation.
    3. Lincoln Square: A vibrant, family-friendly neighborhood with a mix of shops and restaurants.
  recommended: [Albany Park, North Center, Lincoln Square]
- city: chicago
  reply: |-
    1. Albany Park: Affordable housing, diverse community, and good public transportation.
    2. Austin: Known for its vibrant Latino culture, it's a safe and affordable neighborhood.
    3. Humboldt Park: Offers a mix of urban and suburban living, with a strong Hispanic community and good public transport links.
  recommended: [Albany Park, Austin, Humboldt Park]
- city: los_angeles
  reply: |-
    1. Boyle Heights: Affordable, diverse, and close to Downtown LA.
    2. East Los Angeles: Offers a mix of urban and suburban living, with easy access to LA's downtown.
    3. South Los Angeles: Known for its vibrant culture, it's also centrally located with good public transport links.
  recommended: [Boyle Heights, East Los Angeles, South Los Angeles]
- city: chicago
  reply: |-
    1. Albany Park: Known for its family-friendly environment, it offers spacious homes with yards.
    2. North Center: This neighborhood provides a mix of historic homes and modern construction, many with yards.
    3. Lincoln Square: It's a vibrant, family-oriented area with a variety of housing options, including homes with yards.
  recommended: [Albany Park, North Center, Lincoln Square]
- city: chicago
  reply: |-
    1. Ravenswood: Known for its proximity to O'Hare Airport, this neighborhood offers easy access and a diverse community.
    2. Albany Park: Located near both O'Hare and Midway Airports, it's a great choice for frequent travelers.
    3. North Center: Close to both airports and the Blue Line, it provides convenient public transportation.
  recommended: [Ravenswood, Albany Park, North Center]
- city: los_angeles
  reply: |-
    1. Hancock Park: Known for its family-friendly environment, good schools, and proximity to the Griffith Park.
    2. Silver Lake: Offers a vibrant arts scene, trendy restaurants, and excellent public transportation.
    3. North Hollywood: Provides a more affordable option with easy access to Hollywood studios and the Universal Studios theme park.
  recommended: [Hancock Park, Silver Lake, North Hollywood]
- city: los_angeles
  reply: |-
    1. Downtown LA: Offers a vibrant lifestyle, good cycling infrastructure, and affordable options.
    2. Boyle Heights: Known for its diverse community, it has a mix of historic and modern architecture, and is relatively affordable.
    3. Highland Park: A quieter, residential area with good cycling routes and lower housing costs compared to other parts of LA.
  recommended: [Downtown, Boyle Heights, Highland Park]
- city: chicago
  reply: |-
    1. Lincoln Square: Known for its vibrant community, it offers a variety of shops, restaurants, and a clinic, Northside Clinic.

    2. Andersonville: This neighborhood boasts a mix of residential and commercial areas, with shops and the Andersonville Health Center.

    3. Lakeview: This area provides easy access to shopping centers, restaurants, and the Lakeview Clinic.
  recommended: [Lincoln Square, Andersonville, Lakeview]
- city: chicago
  reply: |-
    1. Near O'Hare International Airport: Communities like Rosemont, Schaumburg, and Elk Grove Village are close to O'Hare.
    2. Near Midway International Airport: Areas like Barrington, Wood Dale, and Glenview are conveniently located.
    3. Near Chicago Midway-Indiana International Airport: Neighborhoods like Hillside and Clarkfield could be suitable.
  recommended: [Rosemont, Schaumburg, Elk Grove Village, Barrington, Wood Dale, Glenview, Hillside, Clarkfield]
- city: chicago
  reply: |-
    1. Lincoln Square: Known for its family-friendly atmosphere, it offers several parks like Lincoln Park Zoo and the beautiful Lincoln Park Conservatory.

    2. Albany Park: This neighborhood boasts the beautiful Ravenswood Park and is close to the Lincoln Park Zoo.

    3. Andersonville: With its charming streets and proximity to the Andersonville Park, it's a great choice for families.
  recommended: [Lincoln Square, Albany Park, Andersonville]
- city: los_angeles
  reply: |-
    1. South Los Angeles (South Central and South Los Angeles): Known for its diverse community, including a significant Black population. It offers a range of housing options.

    2. Koreatown: This vibrant neighborhood is multicultural, with a mix of residential and commercial areas. It's also well-connected by public transport.

    3. Inglewood: This area is close to major highways and offers a mix of residential and commercial spaces. It's also home to several hospitals.
  recommended: [South Los Angeles, Koreatown, Inglewood]
- city: los_angeles
  reply: |-
    1. Downtown LA: Offers a variety of affordable housing options with easy access to public transportation and numerous job opportunities.

    2. Boyle Heights: Known for its vibrant culture and affordable housing, it's a great area for those seeking a more residential feel.

    3. South Los Angeles: This area provides a range of housing options, including apartments and single-family homes, and is well-connected to other parts of the city.
  recommended: [Downtown, Boyle Heights, South Los Angeles]
- city: los_angeles
  reply: |-
    1. Huntington Park: It offers good schools, safe neighborhoods, and affordable housing. It's also close to parks and recreational areas.

    2. South Gate: Known for its family-friendly environment, it has good schools and a mix of affordable housing options.

    3. Monterey Park: This area provides excellent schools, safe neighborhoods, and a variety of housing options within a middle-income range. It's also close to downtown LA.
  recommended: [Huntington Park, South Gate, Monterey Park]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its quiet streets, it offers a mix of historic and modern architecture, with a variety of parks and cultural attractions.

    2. Lakeview: This neighborhood is known for its peaceful lakefront setting, tree-lined streets, and a mix of historic and contemporary homes.

    3. North Center: A quiet, family-friendly neighborhood with a mix of single-family homes and apartments, offering a sense of community and proximity to amenities.
  recommended: [Lincoln Park, Lakeview, North Center]
- city: los_angeles
  reply: |-
    1. Venice: Known for its laid-back vibe, Venice offers affordable housing options, good public transport, and proximity to the beach.

    2. Echo Park: This trendy neighborhood has a mix of modern and vintage architecture, with easy access to public transport and local amenities.

    3. Silver Lake: Offers a vibrant arts scene, numerous cafes, and a variety of housing options, including apartments and lofts, with good public transport links.
  recommended: [Venice, Echo Park, Silver Lake]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its vibrant arts scene, excellent dining, and proximity to Lake Michigan. It offers a mix of historic and modern condos.

    2. Ravenswood: A quiet, family-friendly neighborhood with a mix of architectural styles. It's close to Lake Michigan and has excellent public transportation.

    3. Streeterville: Offers stunning views of the city skyline, numerous restaurants, and the Millennium Park. It's a popular choice for condos with luxury amenities.
  recommended: [Lincoln Park, Ravenswood, Streeterville]
