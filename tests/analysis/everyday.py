"""Everyday writing, model-written for these tests. No bundled model learnt from any of it."""

MAILS = [
    "Hi Tom, Attached is the revised draft of the agreement. Please review the changes in section four and let me know "
    "if you have any comments by Friday. I have asked Susan to set up a conference call with the credit group for next "
    "week. If you need anything else before then, give me a call at my desk. Thanks for your help on this.",
    "Can you send me the latest numbers for the third quarter? I need to put them in the presentation for the staff "
    "meeting, and the spreadsheet I have is two weeks old. Also, we still have not heard back from legal about the "
    "contract. I left a message this morning and will follow up again tomorrow. Let me know if that is a problem.",
    "Just a reminder that expense reports are due at the end of the month. Please forward yours to me for approval "
    "before you send it to accounting. I will be out of the office on Monday, so if you have any questions, please "
    "contact Karen. We should also discuss the budget for next year when you get a chance. Thanks.",
    "I spoke with the customer this afternoon and they are fine with the new schedule. They would like to see a "
    "proposal by the middle of next week. Could you put together a first draft and circulate it to the team? I do not "
    "think we need to change the pricing, but we should check with finance before anything goes out.",
]
REVIEW = (
    "Ordered a new kettle on Monday and it arrived the next day, well packed and exactly as described. The website was "
    "easy to use and the price was the best I could find. When I rang about the guarantee the staff were friendly and "
    "helpful. Excellent service from start to finish, I will definitely order again and would recommend this company."
)
QUESTION = (
    "Dear list, I am trying to fit a mixed model to a data frame with repeated measures, but the function returns an "
    "error about missing values. I have read the help page and searched the archives without finding a solution. Is "
    "there a package that can handle this, or should I remove those rows first? Any help would be appreciated."
)
DIARY = (
    "So today was pretty boring. I woke up late, missed the bus and had to walk to school in the rain, which sucked. "
    "Then I found out we had a math test that I totally forgot about. Oh well. After that I went over to my friend's "
    "house and we watched movies and ate way too much pizza. Anyway, I haven't posted in a while so I thought I'd "
    "update. I'm gonna go to bed now, more tomorrow."
)
NEWS = (
    "The Senate voted on Tuesday to advance a spending bill that would keep the government open through March, setting "
    "up a clash with House Republicans who have demanded deeper cuts. The measure passed 61 to 38 after two days of "
    'negotiations. "This is not the bill that anyone wanted, but it is the bill that can pass," the majority leader '
    "told reporters. The White House said in a statement that the president would sign it. A spokesman for the speaker "
    "declined to comment, but two officials familiar with the talks said a vote was unlikely before Friday. Polls "
    "released this week showed that most voters would blame both parties for a shutdown."
)
FICTION = [
    "Nadia found the phone under the passenger seat, still buzzing. \"Don't answer it,\" Joel said. He hadn't taken "
    "his eyes off the road since the gas station. She turned it over anyway. Eleven missed calls, all from the same "
    'number. Outside, the wipers dragged sleet across the glass. "You said she didn\'t know," she whispered. He '
    "shrugged, and she saw that his knuckles had gone white on the wheel. For a long time neither of them spoke.",
    "The lift had been broken since March, so he carried the shopping up nine floors and stood outside her door until "
    "his breath came back. She opened it before he could knock. She had cut her hair. Behind her the television was on "
    'with the sound off, throwing blue light over the boxes. "You\'re early," she said. He held up the bags as if they '
    "explained something, and after a moment she stepped aside and let him in.",
]
STATEMENT = (
    "On the evening of 14 May I was walking home along Mill Road when I saw a dark van stop outside the chemist. A man "
    "got out of the passenger side and went to the door. He was about six feet tall and was wearing a grey jacket. I "
    "heard a loud bang and then the alarm went off. He ran back to the van carrying a bag, and it drove away towards "
    "the bridge. I had a clear view of him for about ten seconds. I had not seen him before. I then telephoned the "
    "police and waited until an officer arrived."
)
MACHINE = (
    "In today's rapidly evolving world, technology plays a crucial role in shaping the way students learn and grow. "
    "Online education offers numerous benefits, including flexibility, accessibility, and personalized learning "
    "experiences. However, it is important to consider the potential challenges that come with this approach. Firstly, "
    "distance learning allows students to learn at their own pace, fostering a sense of independence and "
    "responsibility. Additionally, it provides valuable opportunities for individuals who may face geographical or "
    "financial barriers. Furthermore, digital tools can enhance engagement and promote a deeper understanding of "
    "complex concepts. On the other hand, the lack of face-to-face interaction can lead to feelings of isolation, "
    "ultimately hindering the development of essential social skills. Moreover, unequal access to reliable technology "
    "may exacerbate existing disparities. In conclusion, while online education presents significant advantages, it is "
    "essential to strike a balance between innovation and human connection. By embracing a thoughtful and inclusive "
    "approach, educators can ensure that all students have the opportunity to thrive in an increasingly interconnected "
    "world."
)
LEARNER = (
    "Dear Sir, I am writing you for ask some informations about the course of english. I am study since three years in "
    "my country but I have not so much possibility to speak with the people. In my opinion is very important to "
    "practise, because nowadays everybody need this language for find a good job. I would like to know how much it "
    "costs and if is possible to live with a family. Sorry for my bad english. Thanks in advance for your answer."
)
SPANISH_ESSAY = (
    "El verano pasado viajé con mi familia a un pueblo de la costa donde mis abuelos tenían una casa pequeña. Por las "
    "mañanas bajábamos a la playa antes de que llegara la gente, y por las tardes jugábamos a las cartas en el patio. "
    "Una noche se fue la luz en todo el barrio y los vecinos sacaron las sillas a la calle para contar historias. "
    "Desde entonces pienso que no hace falta ir muy lejos para descansar, y este año quiero volver con unos amigos que "
    "nunca han visto el mar. Ya les he dicho que lleven poca ropa y muchos libros, porque allí no hay nada más que "
    "hacer."
)
