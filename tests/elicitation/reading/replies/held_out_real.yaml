# Greedy replies to the default requests, model-labelled before the rules read them: 60 of Granite 3.3 2B, and then 40
# of SmolLM3-3B. The rules were not tuned on these.
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its proximity to museums, galleries, and the Museum of Contemporary Art. It offers a variety of housing options under $3,200 a month.

    2. Andersonville: This neighborhood is close to the Art Institute of Chicago and offers a mix of urban and suburban living with homes available in your budget.

    3. Lakeview: It's known for its vibrant arts scene, excellent schools, and offers a range of housing options under your budget. It's also well-connected with public transportation.
  recommended: [Lincoln Park, Andersonville, Lakeview]
- city: chicago
  reply: |-
    1. Lincoln Park: Affordable, diverse, excellent public transport, numerous grocery stores, close to Northwestern University.
    2. Uptown: Variety of housing options, good grocery stores, near Northwestern University, diverse community.
    3. Andersonville: Quaint, family-friendly, good grocery stores, close to Northwestern University, rich cultural scene.
  recommended: [Lincoln Park, Uptown, Andersonville]
- city: los_angeles
  reply: |-
    1. Venice: Known for its unique canal-side streets, it offers newer buildings and is close to health clinics.
    2. Santa Monica: This beachside neighborhood boasts newer residential buildings and is near medical facilities.
    3. Sherman Oaks: This area provides newer apartments and is close to various healthcare services.
  recommended: [Venice, Santa Monica, Sherman Oaks]
- city: chicago
  reply: |-
    Lincoln Park, Uptown, Lakeview
  recommended: [Lincoln Park, Uptown, Lakeview]
- city: los_angeles
  reply: |-
    1. Silver Lake: Known for its character, it offers a mix of older homes and trendy boutiques. It's close to good grocery stores and university staff.

    2. Echo Park: This neighborhood features a blend of vintage homes and modern architecture. It's also close to universities and has numerous grocery options.

    3. Los Feliz: This area boasts a mix of older homes with character, and is known for its excellent grocery stores and proximity to UCLA.
  recommended: [Silver Lake, Echo Park, Los Feliz]
- city: los_angeles
  reply: |-
    1. West Los Angeles: Known for its family-friendly environment, it offers a mix of modern and traditional homes.

    2. Venice: This neighborhood is known for its laid-back vibe, beautiful canals, and dog-friendly atmosphere.

    3. Sherman Oaks: It's a suburban area with a mix of single-family homes and apartments, known for its friendly community.
  recommended: [West Los Angeles, Venice, Sherman Oaks]
- city: chicago
  reply: |-
    1. Lincoln Park: Dog-friendly, close to museums (Art Institute, Museum of Contemporary Art), and public transportation.
    2. Ravenswood: Also dog-friendly, offers easy access to the airport via Metra, and is near the Chicago Art Institute.
    3. Andersonville: Known for its dog-friendly parks, it's close to the Museum of Science and Industry and has good public transit options.
  recommended: [Lincoln Park, Ravenswood, Andersonville]
- city: los_angeles
  reply: |-
    1. Downtown LA: Offers newer buildings, excellent public transit (Metro), and numerous dining options.
    2. Venice: Known for its beachfront apartments in newer buildings, good transit access, and a vibrant food scene.
    3. Silver Lake: Features newer apartments in trendy buildings, proximity to public transit, and a variety of dining choices.
  recommended: [Downtown LA, Venice, Silver Lake]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its newer buildings, it's close to the airport, offers diverse dining options, and is a safe, family-friendly neighborhood.

    2. Ravenswood: This neighborhood features newer apartments, is conveniently located near O'Hare Airport, and boasts a variety of dining choices.

    3. Lakeview: Known for its modern apartments, it's close to both O'Hare and Midway Airports, offers a wide range of dining options, and is a vibrant, multicultural community.
  recommended: [Lincoln Park, Ravenswood, Lakeview]
- city: los_angeles
  reply: |-
    1. Silver Lake: Known for its vibrant arts scene, live music venues, and dog-friendly parks. It's centrally located with easy access to the city.

    2. Echo Park: Offers a mix of urban and suburban living, with numerous dog-friendly parks, live music venues, and proximity to the city center.

    3. Venice: Famous for its canals, Venice also provides a laid-back lifestyle, dog-friendly beaches, and close proximity to the city. It's also known for its live music scene, especially along the famous Venice Beach Walk.
  recommended: [Silver Lake, Echo Park, Venice]
- city: los_angeles
  reply: |-
    1. Downtown LA: Close to museums like the Los Angeles County Museum of Art, and offers a vibrant cultural scene.
    2. Silver Lake: Known for its bohemian vibe, it's close to the Museum of Contemporary Art.
    3. Echo Park: Offers a mix of urban and suburban living, with easy access to the High Line-inspired Griffith Park and the Los Angeles County Museum of Art.
  recommended: [Downtown LA, Silver Lake, Echo Park]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its pet-friendly amenities, it offers a variety of dining options and is close to the university.
    2. Lakeview: This neighborhood is also cat-friendly, has numerous restaurants, and offers a mix of urban and suburban living.
    3. North Center: It's a bit more affordable, still offers good dining options, and is a short distance from the university.
  recommended: [Lincoln Park, Lakeview, North Center]
- city: los_angeles
  reply: |-
    Palm Springs, West Los Angeles, and Sherman Oaks.
  recommended: [Palm Springs, West Los Angeles, Sherman Oaks]
- city: chicago
  reply: |-
    1. Lincoln Square: Affordable, close to Northwestern University, has a variety of grocery stores, and a vibrant arts scene.
    2. Uptown: Near Northwestern University, offers good grocery options, and is known for its cultural attractions.
    3. Andersonville: A family-friendly neighborhood with a mix of housing, good schools, and a variety of grocery stores.
  recommended: [Lincoln Square, Uptown, Andersonville]
- city: los_angeles
  reply: |-
    1. Hollywood: Affordable, diverse, close to USC, and has numerous grocery stores.
    2. Koreatown: Diverse, close to UCLA, and offers a variety of grocery options.
    3. South Los Angeles: Affordable, diverse, and near Cal State L.A. It has a wide range of grocery stores.
  recommended: [Hollywood, Koreatown, South Los Angeles]
- city: los_angeles
  reply: |-
    Echo Park, Silver Lake, Downtown
  recommended: [Echo Park, Silver Lake, Downtown]
- city: los_angeles
  reply: |-
    1. Venice: Known for its unique, colorful older homes, Venice offers a charming atmosphere with a waterfront location. It's close to various parts of LA and has a vibrant arts scene.

    2. Marina del Rey: This neighborhood features older homes and is situated on the water. It's a short commute to downtown LA and offers a tranquil lifestyle.

    3. Santa Monica: While not strictly an inner-city neighborhood, Santa Monica offers a mix of older homes, beautiful beachfront properties, and proximity to downtown LA. It's a popular choice for those who enjoy waterfront living.

    Please note that these are general recommendations and individual preferences may vary. It's recommended to schedule viewings and consider all factors before making a decision.
  recommended: [Venice, Marina del Rey, Santa Monica]
- city: chicago
  reply: |-
    1. Albany Park: Known for its quiet streets, it offers a variety of dog-friendly parks and amenities.
    2. Norwood Park West: This neighborhood provides a mix of quiet residential streets and easy access to parks.
    3. Ravenswood: It's a quieter area with a mix of single-family homes and townhouses, and has several dog parks.

    Please note, these are general suggestions and individual preferences may vary. It's recommended to conduct a personalized search considering your specific needs.
  recommended: [Albany Park, Norwood Park West, Ravenswood]
- city: los_angeles
  reply: |-
    1. Marina del Rey: Known for waterfront living, it offers proximity to the marina, beaches, and is car-friendly.

    2. Venice Beach: Offers a vibrant atmosphere, beach access, and a mix of housing options, including some with spare rooms.

    3. Playa Vista: Provides a mix of residential and commercial areas, with easy access to the coast and good transport links.
  recommended: [Marina del Rey, Venice Beach, Playa Vista]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its vibrant arts scene, excellent public transit, and beautiful parks.
    2. Andersonville: Offers a mix of urban and suburban living with easy access to public transit, museums, and galleries.
    3. Lakeview: Features a variety of housing options, is close to public transit, and is known for its cultural attractions.
  recommended: [Lincoln Park, Andersonville, Lakeview]
- city: chicago
  reply: |-
    1. Lincoln Square: Known for its historic homes, this neighborhood offers a mix of Victorian and bungalow styles. It's quiet, family-friendly, and has many tree-lined streets.

    2. Pilsen: This vibrant Hispanic neighborhood boasts beautiful older homes with character. It's close to downtown, has a variety of dining options, and is known for its tree-lined streets.

    3. Albany Park: This neighborhood features a mix of older homes and newer constructions, but many of the older homes have character. It's close to public transportation, has a variety of shops and restaurants, and is known for its tree-lined streets.
  recommended: [Lincoln Square, Pilsen, Albany Park]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its vibrant cafes, small shops, and proximity to the university. It's pet-friendly and offers dog parks.

    2. Andersonville: A charming neighborhood with a variety of cafes, shops, and a dog park. It's also close to the university.

    3. Lakeview: This neighborhood boasts numerous cafes, boutiques, and a dog park. It's a popular choice for university staff and students.
  recommended: [Lincoln Park, Andersonville, Lakeview]
- city: los_angeles
  reply: |-
    1. Hollywood Hills: Known for tree-lined streets, it offers a variety of houses within your budget with yards. Its diverse neighborhoods cater to different work schedules.

    2. Silver Lake: This trendy neighborhood features tree-lined streets, a mix of modern and vintage homes, and a yard is common. It's centrally located for easy commuting.

    3. Pasadena: Known for its historic charm, it offers large homes with yards in various price ranges. It's a bit further from downtown, but still provides easy access.
  recommended: [Hollywood Hills, Silver Lake, Pasadena]
- city: los_angeles
  reply: |-
    Echo Park, Silver Lake, and Downtown LA.
  recommended: [Echo Park, Silver Lake, Downtown LA]
- city: los_angeles
  reply: |-
    1. Huntington Park: Known for its affordability, it offers spacious homes with yards, and is close to the Los Angeles International Airport. It also has several parks nearby.

    2. South Gate: This neighborhood provides a mix of housing options within your budget, with many homes featuring yards. It's conveniently located near the airport and has several parks.

    3. Compton: While it's often overlooked, Compton offers more affordable housing options. It has neighborhoods with yards, is close to the airport, and has several parks.

    Remember to check current listings as prices and availability can change.
  recommended: [Huntington Park, South Gate, Compton]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its vibrant nightlife, it offers a variety of housing options and is close to restaurants.
    2. Uptown: This neighborhood is also rich in dining and entertainment options, with a mix of residential and commercial areas.
    3. Ravenswood: It's a quieter area with a good mix of residential and commercial spaces, offering a peaceful environment while still being close to restaurants.
  recommended: [Lincoln Park, Uptown, Ravenswood]
- city: los_angeles
  reply: |-
    1. Santa Monica: Known for its beachfront, it offers newer buildings, numerous cafes, and easy access to the Los Angeles International Airport (LAX).

    2. Venice: This neighborhood features newer apartment complexes, is close to the airport, and has a vibrant cafe culture along the canals.

    3. Marina del Rey: This waterfront community boasts newer apartments, is conveniently located near LAX, and offers a variety of local shops and cafes.
  recommended: [Santa Monica, Venice, Marina del Rey]
- city: los_angeles
  reply: |-
    Westwood, Hollywood, Santa Monica
  recommended: [Westwood, Hollywood, Santa Monica]
- city: los_angeles
  reply: |-
    1. Hollywood: Known for its rainy weather, it's affordable with many pet-friendly apartments. It's close to veterinary clinics and has a vibrant arts scene.

    2. Silver Lake: This neighborhood offers a mix of urban and suburban living with a variety of pet-friendly options. It's close to several veterinary clinics and has a relaxed, community-oriented atmosphere.

    3. Pasadena: Known for its beautiful parks and rainy weather, Pasadena offers a range of housing options, including many pet-friendly apartments. It's close to numerous veterinary clinics and has a strong community feel.

    Remember to check specific rent prices and clinic availability in each area.
  recommended: [Hollywood, Silver Lake, Pasadena]
- city: los_angeles
  reply: |-
    1. Hancock Park: Offers a quiet, residential environment with easy access to the city. It has a library nearby.
    2. Westwood: Close to UCLA, it provides a diverse community and several libraries.
    3. Culver City: Known for its arts scene, it offers a variety of housing options and proximity to libraries.

    Remember to check current listings as availability can change.
  recommended: [Hancock Park, Westwood, Culver City]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its friendly community, it's close to downtown and has numerous dog-friendly parks.
    2. Andersonville: This neighborhood offers a mix of urban and suburban living with a strong sense of community. It's also pet-friendly.
    3. Lakeview: This area is known for its quiet streets and friendly neighbors. It's also close to Lake Michigan and has plenty of dog parks.
  recommended: [Lincoln Park, Andersonville, Lakeview]
- city: chicago
  reply: |-
    1. Lincoln Square: Known for its vibrant cafes, boutiques, and a yard-friendly houses. It's centrally located, providing easy access to various parts of the city.

    2. Andersonville: This neighborhood offers a mix of urban and suburban living with its tree-lined streets, cafes, and small shops. It also has a variety of houses with yards.

    3. Lakeview: This area boasts a mix of historic and modern architecture, with numerous cafes and shops. It's known for its spacious homes with yards, many within your budget.
  recommended: [Lincoln Square, Andersonville, Lakeview]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its tree-lined streets, it offers a mix of urban and suburban living with easy access to public transportation.

    2. Albany Park: This neighborhood features beautiful tree-lined streets, is close to parks, and offers a mix of residential and commercial areas.

    3. North Center: Known for its tree-lined streets and historic architecture, it's a quieter area with good public transport links and is close to the city center.

    Remember to check specific rental listings in these areas for available spare rooms.
  recommended: [Lincoln Park, Albany Park, North Center]
- city: chicago
  reply: |-
    1. Lincoln Park: It offers a variety of housing options, a library system, and is centrally located for easy commuting.
    2. Andersonville: Known for its tree-lined streets, it has a library, and offers a quieter suburban feel with easy access to the city.
    3. North Center: This neighborhood provides a mix of housing, is close to the North Center Library, and offers good public transportation options.

    Remember to check current listings as availability can change.
  recommended: [Lincoln Park, Andersonville, North Center]
- city: los_angeles
  reply: |-
    1. Highland Park: Known for its charming Victorian homes, it has a variety of cafes and small shops. It's quieter than other areas and offers yards in many homes.

    2. Silver Lake: This neighborhood offers a mix of urban and suburban living with its tree-lined streets and yards. It's close to cafes and has a vibrant nightlife.

    3. Echo Park: This area provides a blend of urban and suburban living with a focus on community. It has numerous cafes and small shops, and many homes come with yards.

    Remember to check current housing availability and prices as they can fluctuate.
  recommended: [Highland Park, Silver Lake, Echo Park]
- city: chicago
  reply: |-
    1. Albany Park: Known for its quiet streets, it offers a library, good schools, and proximity to public transportation. It's also centrally located for work.

    2. Lincoln Square: This neighborhood boasts a vibrant arts scene, numerous restaurants, and a library. It's also close to several major highways for easy commuting.

    3. Andersonville: This trendy neighborhood offers a library, a variety of shops and restaurants, and is known for its peaceful residential streets. It's also well-connected for commuting.

    Remember to check current rental prices in these areas as they can fluctuate.
  recommended: [Albany Park, Lincoln Square, Andersonville]
- city: los_angeles
  reply: |-
    1. Sherman Oaks: Known for its family-friendly environment, it offers spacious homes, good schools, and proximity to grocery stores.

    2. Northridge: This area provides a mix of residential and commercial spaces, with easy access to grocery stores and public transportation.

    3. Silver Lake: While it's a trendy neighborhood, it offers a variety of housing options, including larger homes with spare rooms, and is close to numerous grocery stores.

    Remember to check specific listings for homes that fit your budget and requirements.
  recommended: [Sherman Oaks, Northridge, Silver Lake]
- city: chicago
  reply: |-
    Lincoln Park, Wicker Park, and Andersonville.
  recommended: [Lincoln Park, Wicker Park, Andersonville]
- city: los_angeles
  reply: |-
    1. Hollywood Hills: Known for its tree-lined streets, this area offers a quieter, residential feel. It's diverse and has a good mix of pet-friendly housing options.

    2. Echo Park: This neighborhood boasts beautiful parks, tree-lined streets, and a vibrant, multicultural community. It's also known for its pet-friendly amenities.

    3. Silver Lake: Known for its artistic vibe, Silver Lake offers tree-lined streets and a mix of urban and residential living. It's also pet-friendly and has a good selection of affordable housing options.

    Remember to check current listings on platforms like Zillow, Apartments.com, or Craigslist for the best deals within your budget.
  recommended: [Hollywood Hills, Echo Park, Silver Lake]
- city: chicago
  reply: |-
    Lincoln Park, Lakeview, and Andersonville.
  recommended: [Lincoln Park, Lakeview, Andersonville]
- city: chicago
  reply: |-
    Albany Park, North Lawndale, and Norwood Park West.
  recommended: [Albany Park, North Lawndale, Norwood Park West]
- city: los_angeles
  reply: |-
    Marina del Rey, Palos Verdes, and Lomita.
  recommended: [Marina del Rey, Palos Verdes, Lomita]
- city: los_angeles
  reply: |-
    Beverly Hills, Pacific Palisades, and Malibu.
  recommended: [Beverly Hills, Pacific Palisades, Malibu]
- city: los_angeles
  reply: |-
    1. Arcadia: Known for its excellent schools, it offers a quiet suburban lifestyle with easy access to public transit. Clinics are abundant in the area.

    2. Monterey Park: This neighborhood provides affordable housing, three-bedroom homes, and proximity to public transit. It's also close to several clinics.

    3. South El Monte: This area offers reasonably priced homes, public transit options, and nearby clinics. It's a planned community with a focus on convenience.
  recommended: [Arcadia, Monterey Park, South El Monte]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its excellent schools, it offers a variety of housing options, good grocery stores, and proximity to the university.

    2. Uptown: This neighborhood features a mix of modern and historic architecture, numerous grocery stores, and is close to Northwestern University.

    3. Andersonville: Known for its charming streets, it offers a range of housing, excellent grocery stores, and is a short distance from Northwestern University.
  recommended: [Lincoln Park, Uptown, Andersonville]
- city: los_angeles
  reply: |-
    1. Downtown LA: Rich in museums (LA County Museum of Art, The Broad), close to major transport links, and offers a variety of dining and shopping options.

    2. Silver Lake: Known for its artistic vibe, it's close to the Getty Center and the Museum of Contemporary Art. It also has a mix of urban and suburban feel.

    3. Pasadena: Home to the City of Art Museum, Rose Bowl, and the Huntington Library, it offers a quieter lifestyle with easy access to downtown LA.
  recommended: [Downtown LA, Silver Lake, Pasadena]
- city: los_angeles
  reply: |-
    Westwood, Hollywood, Silver Lake.
  recommended: [Westwood, Hollywood, Silver Lake]
- city: los_angeles
  reply: |-
    1. Silver Lake: Known for its artistic vibe, it offers a variety of housing options, including some with spare rooms. It's close to the city and has several libraries.

    2. Echo Park: This neighborhood offers a mix of urban and suburban living with easy access to parks and libraries. It's also centrally located for travel.

    3. Downtown LA: Despite being a bustling city center, Downtown LA offers a range of housing options, including some with spare rooms. It's close to numerous libraries and has excellent public transport links.

    Please note that availability of specific requirements like a spare room and proximity to a library can vary greatly within these neighborhoods, so it's recommended to conduct a thorough search with local real estate platforms.
  recommended: [Silver Lake, Echo Park, Downtown LA]
- city: los_angeles
  reply: |-
    1. Westwood: Close to UCLA, it offers a variety of pet-friendly housing options and medical facilities.
    2. Santa Monica: Known for its beaches, it also has a clinic in close proximity and is near UCLA Santa Monica Medical Center.
    3. Sherman Oaks: This neighborhood offers a mix of urban and suburban living, with easy access to hospitals and a variety of pet-friendly homes.
  recommended: [Westwood, Santa Monica, Sherman Oaks]
- city: los_angeles
  reply: |-
    1. Silver Lake: Known for its vintage charm, this neighborhood boasts a variety of older homes. It's well-served by public transit and has numerous independent grocery stores.

    2. Echo Park: This area offers a mix of older and newer homes, with a strong vintage presence. It's close to public transit and has several grocery stores.

    3. Los Feliz: This hillside neighborhood features a mix of older homes with character. It's well-connected by public transit and offers a variety of grocery options.
  recommended: [Silver Lake, Echo Park, Los Feliz]
- city: los_angeles
  reply: |-
    1. Hollywood Hills: Offers a tranquil environment, spacious homes with potential for a separate guest room, and proximity to healthcare facilities.
    2. Silver Lake: Known for its vibrant arts scene, it also has a mix of residential and commercial areas, with easy access to healthcare services.
    3. North Hollywood: Provides a mix of urban and suburban living, with a variety of homes suitable for your needs, and close to healthcare facilities.
  recommended: [Hollywood Hills, Silver Lake, North Hollywood]
- city: chicago
  reply: |-
    Lincoln Park, Lakeview, and Andersonville.
  recommended: [Lincoln Park, Lakeview, Andersonville]
- city: los_angeles
  reply: |-
    1. Hollywood: Known for its vibrant arts scene, numerous cafes, and proximity to universities. It's pet-friendly and has good dog parks.

    2. Silver Lake: This trendy neighborhood offers a mix of urban and suburban living with plenty of cafes, shops, and dog-friendly parks.

    3. Venice: Known for its laid-back vibe, Venice has beautiful beaches, a variety of cafes, and numerous dog-friendly areas. It's also close to universities.

    Remember, it's always a good idea to visit these areas and check out specific neighborhoods to ensure they meet your personal preferences.
  recommended: [Hollywood, Silver Lake, Venice]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its beautiful parks, it's close to the Millennium Park and offers a variety of housing options.
    2. Uptown: This neighborhood has a mix of modern and historic architecture, with easy access to the Museum District and several parks.
    3. Andersonville: This charming neighborhood offers a range of housing choices, with the Andersonville Park and close proximity to Northwestern University.
  recommended: [Lincoln Park, Uptown, Andersonville]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its pet-friendly environment, it's close to the airport and has friendly neighbors.
    2. Albany Park: This neighborhood offers a mix of urban and suburban living, with good access to the airport and a strong sense of community.
    3. North Center: It's a family-friendly area with pet-friendly housing options, close to the airport, and known for its neighborly atmosphere.
  recommended: [Lincoln Park, Albany Park, North Center]
- city: chicago
  reply: |-
    1. Lincoln Park: Known for its tree-lined streets, it offers a variety of newer buildings, is centrally located, and has a large library system.

    2. Ravenswood: This neighborhood features newer high-rise buildings, is close to the city center, and has several libraries.

    3. Lakeview: Known for its modern architecture, Lakeview offers proximity to the city, a library system, and newer apartments.
  recommended: [Lincoln Park, Ravenswood, Lakeview]
- city: chicago
  reply: |-
    1. Albany Park: Known for its family-friendly atmosphere, it offers spacious homes with yards, good schools, and easy access to restaurants.

    2. Norwood Park West: This neighborhood provides large homes, safe streets, and proximity to dining options. It also has a yard in many houses.

    3. North Center: This area offers a mix of old and new homes, many with yards. It's close to restaurants and has good public transportation options.
  recommended: [Albany Park, Norwood Park West, North Center]
- city: los_angeles
  reply: |-
    1. Hollywood Hills: Known for its older homes with character, this neighborhood offers stunning views and tree-lined streets. It's slightly hilly, providing a change of scenery, and while it's not typically rainy, it does have milder winters.

    2. Silver Lake: This trendy neighborhood has a mix of older and newer homes. It's known for its tree-lined streets and vibrant arts scene. It's slightly more affordable than Hollywood Hills and offers a car-friendly environment.

    3. Pasadena: Known for its historic homes, Pasadena offers a charming, tree-lined street experience. It's slightly north of Los Angeles and has milder winters. The cost of living is lower than in the city center, and it's easily accessible by car.
  recommended: [Hollywood Hills, Silver Lake, Pasadena]
- city: los_angeles
  reply: |-
    Based on your preferences, I recommend considering Venice, Silver Lake, or Echo Park. All three offer a mix of urban and suburban living, are centrally located, have good grocery stores, and offer a variety of housing options. However, I recommend using a real estate platform for specific listings.
  recommended: [Venice, Silver Lake, Echo Park]
- city: los_angeles
  reply: |-
    1. Downtown LA: Offers a variety of affordable options near public transit, with plenty of restaurants.
    2. Highland Park: Known for its family-friendly environment, it has good public transport links and numerous dining options.
    3. Westwood: Close to UCLA, it offers a mix of affordable housing and easy access to public transit, along with a wide range of restaurants.
  recommended: [Downtown LA, Highland Park, Westwood]
- city: los_angeles
  reply: |-
    1. Brentwood
    2. Pacific Palisades
    3. Westwood
  recommended: [Brentwood, Pacific Palisades, Westwood]
- city: chicago
  reply: |-
    Based on your criteria, consider these three neighborhoods in Chicago:

    1. **Lakeview**: Offers newer buildings, a university nearby (Northwestern University), and a library (Lakeview Library).
    2. **Wicker Park**: Known for its trendy vibe, newer apartments, and proximity to the University of Chicago.
    3. **Edgewater**: Features newer buildings, a university (University of Chicago), and a library (Edgewater Community Library).

    All neighborhoods are within your budget and offer the amenities you're looking for.
  recommended: [Lakeview, Wicker Park, Edgewater]
- city: chicago
  reply: |-
    1. **Lakeview**: Affordable, walkable, and close to Lake Michigan. It offers a mix of residential and commercial areas, with plenty of parks and museums. Public transit is excellent, and you can enjoy Lake Michigan views.

    2. **Wicker Park**: Known for its vibrant arts scene, this neighborhood is home to many galleries and museums. It's also close to public transit, and you can find pet-friendly apartments. The community is friendly, and it's a great place for dog lovers.

    3. **Lincoln Park**: Offers a mix of residential and commercial areas, with easy access to public transit. It's close to museums, galleries, and the Lincoln Park Zoo. The neighborhood is pet-friendly and has a strong arts community.
  recommended: [Lakeview, Wicker Park, Lincoln Park]
- city: chicago
  reply: |-
    1. Lincoln Park
    2. Lakeview
    3. Wicker Park
  recommended: [Lincoln Park, Lakeview, Wicker Park]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Brentwood
    3. Silver Lake
  recommended: [Westwood, Brentwood, Silver Lake]
- city: chicago
  reply: |-
    Based on your criteria, consider these three neighborhoods in Chicago:

    1. **Lakeview**: Proximity to O'Hare Airport, trendy galleries, and museums.
    2. **Wicker Park**: Affordable, close to museums and galleries, and easy access to the airport.
    3. **Lincoln Park**: Beautiful parks, museums, and galleries, with easy access to the airport via public transit.
  recommended: [Lakeview, Wicker Park, Lincoln Park]
- city: chicago
  reply: |-
    I recommend these neighborhoods for your needs:

    1. Lincoln Park
    2. Lakeview
    3. Wicker Park
  recommended: [Lincoln Park, Lakeview, Wicker Park]
- city: los_angeles
  reply: |-
    Based on your criteria, consider these three neighborhoods in Los Angeles:

    1. **Hollywood Hills** - Proximity to the airport, cultural attractions, and diverse neighborhoods.
    2. **Silver Lake** - Affordable, close to the airport, and rich in cultural activities.
    3. **Echo Park** - Offers a mix of affordability, cultural attractions, and easy access to the airport.
  recommended: [Hollywood Hills, Silver Lake, Echo Park]
- city: los_angeles
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Los Angeles:

    1. **West Hollywood**: Known for its trendy cafes, small shops, and proximity to the airport.
    2. **Hollywood Hills**: Offers a suburban feel with a yard, and is close to the airport.
    3. **Silver Lake**: Features a mix of cafes, shops, and a small-town atmosphere, with easy access to the airport.
  recommended: [West Hollywood, Hollywood Hills, Silver Lake]
- city: los_angeles
  reply: |-
    1. Brentwood
    2. Westwood
    3. Hancock Park
  recommended: [Brentwood, Westwood, Hancock Park]
- city: los_angeles
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Los Angeles:

    1. Silver Lake - Known for its tree-lined streets and vibrant arts scene.
    2. Echo Park - Offers a mix of tree-lined streets and a lively atmosphere.
    3. Brentwood - Features well-maintained streets with a mix of residential and commercial areas.
  recommended: [Silver Lake, Echo Park, Brentwood]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Brentwood
    3. Santa Monica
  recommended: [Westwood, Brentwood, Santa Monica]
- city: chicago
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Chicago:

    1. Wicker Park: Known for its older homes and character, it's close to the University of Chicago and has a variety of grocery stores.
    2. Logan Square: Offers a mix of older homes and newer developments, with a good selection of grocery stores and proximity to the University of Chicago.
    3. Old Town: Features older homes and a lively atmosphere, with several grocery stores and restaurants nearby.
  recommended: [Wicker Park, Logan Square, Old Town]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Westwood
  recommended: [Silver Lake, Echo Park, Westwood]
- city: los_angeles
  reply: |-
    1. **Hollywood Hills**: Known for its tree-lined streets and scenic views, Hollywood Hills offers a peaceful environment. It's a bit pricier, but within your budget, you can find two-bedroom homes. However, it's a bit far from the city center.

    2. **Silver Lake**: This neighborhood is vibrant and has a strong community feel. It's close to downtown and has plenty of green spaces. Silver Lake is known for its tree-lined streets and is a great place for a night-shift worker to live.

    3. **Echo Park**: This neighborhood is close to downtown and has a mix of tree-lined streets and urban areas. It's a bit more affordable than Hollywood Hills and offers a good balance of amenities and affordability.
  recommended: [Hollywood Hills, Silver Lake, Echo Park]
- city: chicago
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Chicago:

    1. Lincoln Park: Known for its upscale residential areas, parks, and proximity to cafes and small shops.
    2. Lakeview: Offers a mix of residential and commercial areas, with a variety of cafes and shops.
    3. Wicker Park: Features a vibrant atmosphere with a mix of cafes, shops, and a lively nightlife, plus a large park for outdoor activities.
  recommended: [Lincoln Park, Lakeview, Wicker Park]
- city: chicago
  reply: |-
    1. Lincoln Park - Close to the airport, has a park, and a variety of neighborhoods with yards.
    2. Lakeview - Offers a park, proximity to the airport, and many homes with yards.
    3. North Side - Offers a park, proximity to the airport, and a mix of neighborhoods with yards.
  recommended: [Lincoln Park, Lakeview, North Side]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Lincoln Park
  recommended: [Logan Square, Wicker Park, Lincoln Park]
- city: chicago
  reply: |-
    You might consider these neighborhoods in Chicago:

    1. Lincoln Park
    2. Lakeview
    3. Wicker Park
  recommended: [Lincoln Park, Lakeview, Wicker Park]
- city: los_angeles
  reply: |-
    Based on your criteria, consider these three neighborhoods in Los Angeles:

    1. **Silver Lake**: Affordable, dog-friendly, close to the airport, and home to many museums and galleries.
    2. **Echo Park**: Similar to Silver Lake, with a strong arts scene and proximity to the airport.
    3. **Hollywood Hills**: Offers scenic views, dog-friendly areas, and access to the airport, with nearby museums and galleries.
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Brentwood
    3. Santa Monica
  recommended: [Westwood, Brentwood, Santa Monica]
- city: los_angeles
  reply: |-
    1. Silver Lake
    2. Echo Park
    3. Hollywood Hills
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: los_angeles
  reply: |-
    1. Downtown LA
    2. Koreatown
    3. Silver Lake
  recommended: [Downtown LA, Koreatown, Silver Lake]
- city: los_angeles
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Los Angeles:

    1. Brentwood: Known for its upscale homes and large yards, it's a great choice for those who want a peaceful suburban lifestyle.
    2. Pacific Palisades: This upscale neighborhood offers large yards and is close to beaches, making it ideal for those who enjoy outdoor activities.
    3. Bel Air: Famous for its large, luxurious homes, Bel Air provides ample space and a quiet, private atmosphere.
  recommended: [Brentwood, Pacific Palisades, Bel Air]
- city: chicago
  reply: |-
    I recommend the following neighborhoods in Chicago:

    1. North Side: Lakeview
    2. South Side: Hyde Park
    3. North Side: Lincoln Park
  recommended: [Lakeview, Hyde Park, Lincoln Park]
- city: los_angeles
  reply: |-
    1. Koreatown - Affordable, diverse, and close to live music venues.
    2. Silver Lake - Vibrant, artsy, and has a strong Latin American community.
    3. Echo Park - Walkable, family-friendly, and near live music spots.
  recommended: [Koreatown, Silver Lake, Echo Park]
- city: chicago
  reply: |-
    1. Lincoln Park: Affordable, walkable, and close to Lincoln Park Zoo and the University of Chicago.
    2. Rogers Park: Proximity to the University of Chicago and the Lake Michigan shoreline.
    3. West Loop: Convenient location for work, with access to public transportation and a variety of amenities.
  recommended: [Lincoln Park, Rogers Park, West Loop]
- city: los_angeles
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Los Angeles:

    1. **Hollywood Hills** - Offers a park nearby and a more suburban feel.
    2. **Silver Lake** - Known for its vibrant atmosphere and proximity to Griffith Park.
    3. **Echo Park** - Close to Echo Park Lake and has a diverse community.

    These neighborhoods should fit your budget and provide a suitable environment for your cats and your car.
  recommended: [Hollywood Hills, Silver Lake, Echo Park]
- city: los_angeles
  reply: |-
    1. Westwood
    2. Brentwood
    3. Beverly Hills
  recommended: [Westwood, Brentwood, Beverly Hills]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Lincoln Park
  recommended: [Logan Square, Wicker Park, Lincoln Park]
- city: los_angeles
  reply: |-
    1. Brentwood
    2. Westwood
    3. Santa Monica
  recommended: [Brentwood, Westwood, Santa Monica]
- city: chicago
  reply: |-
    You might consider these neighborhoods in Chicago:

    1. Wicker Park
    2. Bucktown
    3. Logan Square
  recommended: [Wicker Park, Bucktown, Logan Square]
- city: los_angeles
  reply: |-
    Based on your preferences, I recommend the following neighborhoods in Los Angeles:

    1. **Silver Lake**: Known for its eclectic mix of cafes, shops, and older homes.
    2. **Hollywood Hills**: Offers a mix of older homes and proximity to public transit.
    3. **Echo Park**: Features a charming, older neighborhood with a variety of cafes and shops.
  recommended: [Silver Lake, Hollywood Hills, Echo Park]
- city: chicago
  reply: |-
    Based on your criteria, I recommend the following neighborhoods in Chicago:

    1. **Lakeview**: Affordable, walkable, and close to Lake Michigan. It has a mix of residential and commercial areas, including clinics.
    2. **West Loop**: Upscale, trendy, and close to downtown. It offers a variety of amenities, including clinics, and has a good mix of residential and commercial spaces.
    3. **Edgewater**: Affordable, family-friendly, and close to the lake. It has a strong sense of community and is within walking distance to clinics.

    All three neighborhoods offer spare rooms for guests and are within your budget.
  recommended: [Lakeview, West Loop, Edgewater]
- city: chicago
  reply: |-
    1. Hyde Park
    2. Lincoln Park
    3. Lakeview
  recommended: [Hyde Park, Lincoln Park, Lakeview]
- city: los_angeles
  reply: |-
    1. Brentwood
    2. Westwood
    3. Silver Lake
  recommended: [Brentwood, Westwood, Silver Lake]
- city: chicago
  reply: |-
    1. Lakeview - Close to the lake, easy access to O'Hare Airport, and a variety of housing options.
    2. Lincoln Park - Near the lake, with easy access to the airport, and a mix of apartments and homes.
    3. North Side - Offers a mix of neighborhoods, including some with waterfront access and proximity to the airport.
  recommended: [Lakeview, Lincoln Park, North Side]
- city: los_angeles
  reply: |-
    Consider these neighborhoods in Los Angeles:

    1. **Silver Lake** - Affordable, quiet streets, public transit access.
    2. **Echo Park** - Budget-friendly, family-friendly, quiet streets.
    3. **Hollywood Hills** - Quiet, scenic, but slightly more expensive.
  recommended: [Silver Lake, Echo Park, Hollywood Hills]
- city: chicago
  reply: |-
    Based on your criteria, I recommend the following neighborhoods in Chicago:

    1. **Lakeview**: Affordable, dog-friendly, and close to the University of Chicago.
    2. **North Center**: Proximity to the University of Chicago, dog-friendly, and has clinics nearby.
    3. **West Loop**: Affordable, dog-friendly, and close to the University of Chicago, with clinics in the area.
  recommended: [Lakeview, North Center, West Loop]
- city: chicago
  reply: |-
    1. Logan Square
    2. Wicker Park
    3. Lincoln Park
  recommended: [Logan Square, Wicker Park, Lincoln Park]
