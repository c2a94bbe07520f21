"""Made-up texts that several test files share."""

LIBRARY = (
    "The library will close for repairs in June. The library roof has leaked since winter. "
    "Repairs to the roof will take eight weeks. Readers can use the school library meanwhile."
)

FIRE = [
    "A fire destroyed the grain warehouse at the river port on Tuesday night, officials said.",
    "Sixty firefighters worked for nine hours to keep the flames from a nearby fuel depot.",
    "Nobody was hurt, but about 4,000 tonnes of wheat and barley were lost.",
    "The port authority put the damage at 12 million euros.",
    "It is the second fire at the port in three years.",
    "Residents of two streets spent the night in a school gym because of the smoke.",
    "But most of them were back home by Wednesday noon.",
    "Investigators believe that an overheated conveyor bearing caused the fire.",
    "The conveyor had missed its last two inspections, according to port records.",
    "Farmers now fear that there will be nowhere to store the summer harvest.",
    "They have asked the regional government for temporary silos.",
    "A decision on the silos is expected at the end of the month.",
]

FIRE_ELSEWHERE = [
    [
        "The river port's grain warehouse burned down on Tuesday night.",
        "Some 4,000 tonnes of wheat and barley were lost in the blaze, the port authority said.",
        "The mayor, who was at a chess tournament, returned early.",
        "Barge traffic was halted until Wednesday morning.",
    ],
    [
        "Smoke hung over the town on Wednesday after a fire destroyed the port's grain warehouse.",
        "A bakery on the quay handed out free rolls to passers-by.",
        "The blaze consumed about 4,000 tonnes of wheat and barley.",
        "The port authority put the damage at 12 million euros.",
    ],
]
