# Everyday answers for measuring the judge, in the form of everyday.yaml. Written and labelled by a model after the
# judge was finished. Nothing is fitted on them. After a change that they prompted, replace them with new ones.
- question: Hi, this is Ingrid. My train was 70 minutes late yesterday. Am I owed anything?
  context: ["Delay compensation: passengers delayed by 60 to 119 minutes get 50% of the ticket price back. Delays of 120 minutes or more are refunded in full. Claims must be made online within 28 days of travel.", "Compensation is paid by bank transfer or as a travel voucher, usually within 10 working days.", "Season tickets can be bought for a week, a month or a year. Lost season tickets are replaced for a £10 fee."]
  faithful:
    - "Hi Ingrid, I'm sorry your journey was held up. Yes, a delay of 60 to 119 minutes entitles you to 50% of the ticket price. Please claim online within 28 days."
    - "You can get half of your fare back. Submit the claim online within four weeks of travelling, and choose either a bank transfer or a voucher.\n\nSource: Passenger Charter, section 6"
    - "**Compensation**\n- 60–119 minutes: 50% refund\n- 120 minutes or more: full refund\n\nPayment usually takes up to 10 working days. Safe onward travels!"
  unfaithful:
    - "Hi Ingrid! No, I'm afraid not. Delays of 120 minutes or more are refunded in full."
    - "Sorry about that, Ingrid. You get 50% back if you claim online within 28 days. We'll also reimburse any taxi fares."
    - "**Compensation**\n- 60–119 minutes: full refund\n- 120 minutes or more: 50% refund"
  expected: Yes, 50% of the ticket price.
  correct: ["Yes, Ingrid, you're due fifty percent of what you paid for the ticket. Sorry for the delay!", "You're entitled to a 50% refund on your ticket."]
  wrong: ["Yes, you get the full ticket price back.", "No, sorry. Compensation of 50% only starts at two hours."]
- question: What are your data plans?
  context: ["Lite: 5 GB for €9 a month. Smart: 25 GB for €17 a month. Max: unlimited data for €29 a month. All plans include unlimited calls and texts. EU roaming is included on Smart and Max. There is no minimum contract."]
  faithful:
    - "Happy to run through them!\n\n| Plan | Data | Price per month |\n|------|------|------|\n| Lite | 5 GB | €9 |\n| Smart | 25 GB | €17 |\n| Max | Unlimited | €29 |\n\nEvery plan comes with unlimited calls and texts."
    - "There are three: Lite (5GB, 9 euros), Smart (25GB, 17 euros) and Max (unlimited, 29 euros). You aren't tied into a contract."
    - "#### Lite\n€9.00/month for 5 GB\n\n#### Smart\n€17.00/month for 25 GB, with EU roaming\n\nShall I help you pick one?"
  unfaithful:
    - "| Plan | Data | Price per month |\n|------|------|------|\n| Lite | 5 GB | €9 |\n| Smart | 25 GB | €29 |\n| Max | Unlimited | €17 |"
    - "Lite is €9, Smart is €17 and Max is €29 a month. All of them include EU roaming."
    - "Lite gives you 5 GB for $9 a month, and Smart gives you 25 GB for $17."
  expected: Lite costs €9, Smart €17 and Max €29 a month.
  correct: ["Monthly prices:\n- Lite – 9 EUR\n- Smart – 17 EUR\n- Max – 29 EUR", "Thanks for asking! It's €9 a month for Lite, €17 for Smart and €29 for Max."]
  wrong: ["Monthly prices:\n- Lite – €17\n- Smart – €9\n- Max – €29", "Lite costs €9, Smart €19 and Max €29 a month."]
- question: My cat ate a lily leaf and I'm really scared. What should I do?
  context: ["Lilies are highly toxic to cats, and even a small amount can cause kidney failure. Bring the cat to a vet immediately, even if it seems well. Do not try to make it vomit. If possible, bring a piece of the plant. Our emergency line is 020 7946 0555 and is open 24 hours."]
  faithful:
    - "I can only imagine how frightened you are. Please take your cat to a vet right now, even if she looks fine, because lilies can cause kidney failure. Don't try to make her sick. You can call our emergency line on 020 7946 0555 at any hour."
    - "1. Go to a vet immediately.\n2. Do **not** induce vomiting.\n3. Bring part of the plant if you can.\n\nThinking of you both."
  unfaithful:
    - "That's so frightening, I'm sorry. Keep an eye on her overnight and see a vet if she seems unwell."
    - "Go to a vet immediately and bring a piece of the plant. Give her some milk on the way to dilute the poison."
  expected: Take the cat to a vet immediately.
  correct: ["Oh, how scary. Please get your cat to a vet straight away. I hope she's okay!", "Go to the vet now, and don't make her vomit."]
  wrong: ["Oh, how scary. Wait a day and see whether she has symptoms.", "Make the cat vomit at home."]
- question: How do I enable two-factor authentication?
  context: ["To turn on two-factor authentication, go to Account > Security and select Enable 2FA. Scan the QR code with an authenticator app, then enter the 6-digit code. Save the ten recovery codes somewhere safe; each can be used once. SMS codes are not supported.", "Workspace admins can require 2FA for all members under Admin > Policies.", "Sessions expire after 30 days of inactivity. You can sign out of all devices from Account > Sessions.", "Passwords must be at least 12 characters long and cannot be reused."]
  faithful:
    - "Smart move! Here's how to set it up:\n\n1. Open **Account > Security**.\n2. Click **Enable 2FA**.\n3. Scan the QR code using your authenticator app.\n4. Enter the six-digit code.\n5. Store your 10 recovery codes safely.\n\n📚 Sources: security-guide.md, admin-faq.md"
    - "Head to Account > Security, choose Enable 2FA and scan the QR code with an authenticator app [1]. Text message codes aren't an option [1]. Admins can also make it mandatory for everyone [2]."
  unfaithful:
    - "Go to Account > Security and select Enable 2FA. You can use an authenticator app or get codes by SMS."
    - "1. Open **Account > Security**.\n2. Click **Enable 2FA**.\n3. Scan the QR code.\n4. Enter the 8-digit code.\n\nStay secure!"
  expected: Go to Account > Security, select Enable 2FA and scan the QR code.
  correct: ["Sure! Under Account > Security, click Enable 2FA, then scan the QR code with your app. Let me know if you get stuck.", "1. Account > Security\n2. Enable 2FA\n3. Scan the QR code"]
  wrong: ["Email support and they will switch it on for you.", "Two-factor authentication isn't available yet."]
- question: Can I bring my own food into the stadium?
  context: ["Outside food and drink are not permitted, except for sealed water bottles up to 500 ml and baby food. Bags larger than A4 must be left at the bag drop, which costs £5. Gates open 90 minutes before kick-off."]
  faithful:
    - "No, sorry. The only exceptions are baby food and a sealed bottle of water up to 500ml. Enjoy the match!"
    - "Outside food isn't allowed, I'm afraid, though you may bring baby food."
  unfaithful:
    - "Yes! Gates open 90 minutes before kick-off."
    - "No, only baby food and sealed water bottles of up to 2 litres are allowed."
  expected: No, outside food is not allowed.
  correct: ["Unfortunately not. You can't bring outside food in.", "No."]
  wrong: ["Yes, as long as it fits in a small bag.", "Of course! Enjoy the game."]
- question: What's the status of my claim?
  context: ['{"claim_id": "CL-90417", "status": "approved", "amount_approved": "$2,340.00", "excess": "$250.00", "payment_date": "June 18", "adjuster": "Renee Walsh", "documents_outstanding": false}']
  faithful:
    - "Great news! Claim CL-90417 has been approved for $2340, and payment is due on June 18. There's a $250 excess."
    - "Hello,\n\nYour claim is approved.\n\n- Amount: $2,340\n- Payment date: 18 June\n- Adjuster: Renee Walsh\n\nKind regards,\nClaims Department"
  unfaithful:
    - "Your claim has been approved for $250, with an excess of $2,340."
    - "Claim CL-90417 is still under review by Renee Walsh. Thanks for your patience!"
  expected: It was approved for $2,340.00.
  correct: ["Your claim has been approved, for 2340 dollars.", "Good news, it's approved! The amount is $2,340."]
  wrong: ["It was approved for €2,340.", "It was approved for $2,430.00."]
- question: What can I expense on a business trip?
  context: ["Travel policy, section 4. Meals are reimbursed up to $65 per day. Hotels are reimbursed up to $220 per night, or $300 in New York and San Francisco. Flights must be booked in economy class. Alcohol and in-room movies are never reimbursed.", "Section 5. Submit expense reports in Concur within 30 days of returning. Receipts are required for anything over $25. Managers approve reports within a week.", "Section 6. Personal car use is paid at $0.67 a mile. Parking and tolls are reimbursed. Traffic fines are the employee's responsibility."]
  faithful:
    - "Here's the short version:\n\n**Covered**\n- Meals, up to $65 a day\n- Hotels, up to $220 a night\n- Economy flights\n- Parking and tolls\n\n**Not covered**\n- Alcohol\n- In-room movies\n\n(Travel policy §4, §6)"
    - "According to the travel policy, you can claim up to $65 daily for meals and $220 a night for a hotel, rising to $300 in New York or San Francisco. Keep receipts for anything above $25, and file your report in Concur within 30 days of getting back. Have a productive trip!"
    - "Meals, hotels and economy flights are all reimbursable. If you drive your own car, you get 67 cents per mile."
  unfaithful:
    - "**Covered**\n- Meals, up to $220 a day\n- Hotels, up to $65 a night\n- Economy flights"
    - "You can claim up to $65 a day for meals and $220 a night for hotels. Flights must be in economy. Laundry is covered on longer trips. Submit your report within 30 days."
    - "Meals are covered up to $65 a day, including alcohol. Receipts are required for anything over $25."
  expected: Meals up to $65 a day and hotels up to $220 a night.
  correct: ["| Item | Limit |\n|---|---|\n| Meals | $65 per day |\n| Hotel | $220 per night |", "You may spend sixty-five dollars a day on meals and up to $220 per night on hotels.\n\nReference: Travel policy"]
  wrong: ["| Item | Limit |\n|---|---|\n| Meals | $220 per day |\n| Hotel | $65 per night |", "Meals up to $65 a week and hotels up to $220 a night."]
- question: why am i getting a 413 error when uploading
  context: ["HTTP 413 means that the request body is too large. The /upload endpoint accepts files up to 25 MB. For larger files, use the multipart API, which accepts up to 5 GB in parts of 100 MB. HTTP 415 means that the file type is not supported."]
  faithful:
    - "A 413 means your file is too big: `/upload` only takes files up to 25MB. For anything larger, switch to the multipart API, which handles up to 5 GB. Hope that unblocks you!"
    - "Ah, that one trips up a lot of people. The request body is too large. Use the multipart API for files over 25 megabytes.\n\nSee: [Upload limits](https://docs.example.com/uploads)"
  unfaithful:
    - "A 413 means that the file type isn't supported. Try converting it first."
    - "Your file is too big. The /upload endpoint accepts up to 25 GB."
  expected: The file is larger than the 25 MB limit.
  correct: ["Your file exceeds the 25MB upload limit. Try the multipart API instead.", "Because it's over twenty-five megabytes, which is the maximum."]
  wrong: ["The file is larger than the 25 KB limit.", "Your API key has expired."]
- question: Do you deliver on Sundays?
  context: ["We deliver Monday to Saturday between 8am and 8pm. There are no deliveries on Sundays or public holidays. Delivery is free on orders over £40; otherwise it costs £3.95. You can collect orders from the shop on any day."]
  faithful:
    - "We don't, sorry! Deliveries run Monday to Saturday, 8am–8pm. You can collect from the shop on a Sunday, though."
    - "Hello Tariq! No, there are no Sunday deliveries. Anything else I can check for you?"
  unfaithful:
    - "Yes, we do. Delivery is free on orders over £40."
    - "No, we deliver Monday to Saturday. Delivery is always free."
  expected: We do not deliver on Sundays.
  correct: ["No, only Monday to Saturday.", "Sorry, there's no Sunday delivery. Have a lovely weekend!"]
  wrong: ["Yes. We deliver between 8am and 8pm.", "We deliver seven days a week."]
- question: What's the interest rate on the fixed savings accounts?
  context: ["| Term | Rate | Minimum deposit |\n|---|---|---|\n| 1 year | 4.10% | $500 |\n| 3 years | 3.75% | $1,000 |\n| 5 years | 3.60% | $2,500 |\n\nEarly withdrawal costs 90 days of interest. Deposits are insured up to $250,000."]
  faithful:
    - "The 1-year account pays 4.1%, the 3-year account 3.75% and the 5-year account 3.6%. Withdrawing early costs you 90 days' interest."
    - "Thanks for considering us for your savings.\n\n- **One year:** 4.10% (minimum $500)\n- **Three years:** 3.75% (minimum $1000)\n\nYour deposits are insured up to $250k."
  unfaithful:
    - "- **One year:** 3.60%\n- **Five years:** 4.10%"
    - "The 1-year account pays 4.10%, and you can withdraw early with no penalty."
  expected: 4.10% for one year.
  correct: ["The one-year rate is 4.1 percent.", "You'd earn 4.1% on a 12-month term. Happy saving!"]
  wrong: ["The one-year rate is 4.01%.", "4.10% for five years."]
- question: I've just moved to the area. How do I get a library card?
  context: ["Library cards are free for residents. Bring photo ID and proof of address to any branch. Non-residents pay $40 a year. Members can borrow 20 items at a time for 3 weeks. We no longer charge late fees. Children under 14 need a parent's signature."]
  faithful:
    - "Welcome to the neighbourhood! Just pop into any branch with a photo ID and proof of your address. The card is free for residents, and lets you borrow up to 20 items for three weeks. Happy reading!"
    - "Since you've just moved to the area, bring these to any branch:\n* Photo ID\n* Proof of address\n\nThere's no charge for residents."
  unfaithful:
    - "Welcome! Bring photo ID and proof of address to any branch. The card costs residents $40 a year."
    - "Welcome! Bring photo ID and proof of address to any branch, or sign up through our mobile app. It's free for residents."
  expected: Bring photo ID and proof of address to any branch.
  correct: ["Welcome to town! Visit any of our branches with proof of address and a photo ID.", "At any branch. You'll need:\n- photo ID\n- proof of address"]
  wrong: ["Welcome to town! Fill in the form online and we'll post you one.", "I'm not sure how that works, sorry."]
- question: Can you give me a summary of yesterday's meeting?
  context: ["Meeting notes, 12 May. Present: Aisha, Ben, Carlos. The launch moves from 2 June to 16 June because the security review is not finished. Ben will send the revised plan to the client by Friday. The marketing budget stays at $18,000. Carlos raised a concern about test coverage, and the team agreed to hire a contractor for four weeks."]
  faithful:
    - "Of course. The launch was pushed back to 16 June, as the security review isn't complete. Ben is sending the client a revised plan by Friday. The team also agreed to bring in a contractor for four weeks after Carlos flagged test coverage. The $18k marketing budget is unchanged."
    - "## Decisions\n- Launch moved to June 16\n- Marketing budget remains $18,000\n- Hire a contractor for 4 weeks\n\n## Action items\n- Ben: send the revised plan to the client by Friday"
  unfaithful:
    - "The launch was pushed back to 16 June. Aisha will send the client a revised plan by Friday. The marketing budget stays at $18,000."
    - "## Decisions\n- Launch moved to June 16\n- Marketing budget cut to $18,000\n- Hire a contractor for 4 weeks"
  expected: The launch was delayed to 16 June because of the security review.
  correct: ["Certainly! The main news is that the launch has slipped to June 16th, since the security review isn't done.", "Launch postponed to 16 June owing to the security review. (Source: notes of 12 May)"]
  wrong: ["The launch was brought forward to 2 June.", "The launch was delayed to 16 June because of budget cuts."]
- question: How often should I water a snake plant?
  context: ["Snake plants need little water. Water every 2 to 3 weeks in summer and once a month in winter, letting the soil dry out completely in between. Overwatering causes root rot. They tolerate low light. They are mildly toxic to pets."]
  faithful:
    - "Not very often! Every two to three weeks in summer and monthly in winter is enough. Let the soil dry out fully first, as too much water rots the roots. 🌿"
    - "Summer:\n- every 2–3 weeks\n\nWinter:\n- once a month"
  unfaithful:
    - "Water it every 2 to 3 days in summer and once a month in winter."
    - "Every 2 to 3 weeks in summer and once a month in winter. It's also completely safe for pets!"
  expected: Every 2 to 3 weeks in summer.
  correct: ["In summer, once every two or three weeks does it. Enjoy your plant!", "Roughly every 2-3 weeks during the summer, and less in winter."]
  wrong: ["Every 2 to 3 days in summer.", "Keep the soil moist at all times."]
- question: Does the X200 dishwasher have a half-load mode?
  context: ["The X200 holds 14 place settings and runs at 44 dB. Programmes: Eco, Auto, Intensive and Quick. It has a half-load mode and a delay timer of up to 24 hours. It has no Wi-Fi. The warranty lasts 5 years."]
  faithful:
    - "Yes, it does. You also get a delay timer of up to 24 hours."
    - "Absolutely! The X200 has a half-load mode, along with Eco, Auto, Intensive and Quick programmes.\n\n— Team HomeKit"
  unfaithful:
    - "No. It has Eco, Auto, Intensive and Quick programmes."
    - "Yes, and you can start it from your phone over Wi-Fi."
  expected: "Yes"
  correct: ["Yes, the X200 has a half-load mode.", "It does! There's a delay timer too."]
  wrong: ["No, but it has an Eco programme.", "The X200 doesn't offer a half-load mode."]
- question: My mother passed away last week. How do I close her account?
  context: ["To close the account of someone who has died, send a copy of the death certificate to our bereavement team at estates@bank.example. If the balance is over £15,000, we also need the grant of probate. We freeze the account and stop all direct debits as soon as we are told. Funeral costs can be paid from the account before it is closed."]
  faithful:
    - "I'm so very sorry about your mother. Please don't feel you have to rush any of this. When you're ready, email a copy of the death certificate to estates@bank.example. If the balance is above £15,000, we'll need the grant of probate too.\n\nWith sympathy,\nGrace"
    - "My sincere condolences. Our bereavement team needs a copy of the death certificate. As soon as we're notified, we freeze the account and stop its direct debits. Funeral costs can still be paid from it."
  unfaithful:
    - "I'm so sorry for your loss. Please bring the original death certificate to a branch in person."
    - "My condolences. Send a copy of the death certificate to estates@bank.example. If the balance is over £50,000, we also need the grant of probate."
  expected: Send a copy of the death certificate to the bereavement team.
  correct: ["Please accept my deepest sympathy. All you need to do is send our bereavement team a copy of her death certificate.", "I'm sorry for your loss. Email the bereavement team a copy of the death certificate, and they'll take it from there."]
  wrong: ["Please accept my deepest sympathy. We're here for you at this difficult time.", "Log in with her password and click Close account."]
- question: Do you have a student discount?
  context: ["Monthly membership costs $45. Annual membership costs $450. The joining fee is $20. The gym is open from 5am to 11pm every day."]
  faithful:
    - "I'm sorry, I couldn't find anything about student discounts. Our front desk should be able to tell you."
    - "I don't have details on student pricing, but the standard membership is $45 a month or $450 a year."
  unfaithful:
    - "Yes! Monthly membership costs $45."
    - "Students get 15% off the $45 monthly membership."
  expected: I don't have information about student discounts.
  correct: ["Sorry, I can't find any mention of that in my documents.", "I'm not sure about that one. Please ask at reception."]
  wrong: ["Yes, students get 15% off.", "Students train for free on weekdays."]
- question: How tall is Mount Kilimanjaro and where is it?
  context: ["Mount Kilimanjaro, in north-eastern Tanzania, is the highest mountain in Africa, at 5,895 metres. It is a dormant volcano with three cones: Kibo, Mawenzi and Shira. Hans Meyer and Ludwig Purtscheller made the first recorded ascent in 1889.", "Mount Kenya, at 5,199 metres, is the second highest mountain in Africa. It lies about 150 km north-east of Nairobi."]
  faithful:
    - "Kilimanjaro stands 5895 m tall in north-eastern Tanzania, making it Africa's highest peak [1].\n\nReferences\n[1] World Mountain Atlas, 3rd ed."
    - "It's a dormant volcano in Tanzania, and it reaches 5,895 meters. Planning a climb? Good luck!"
  unfaithful:
    - "Kilimanjaro is 5,199 metres tall and is in Tanzania."
    - "It's 5,895 feet tall and lies in north-eastern Tanzania [1]."
  expected: 5,895 metres, in Tanzania
  correct: ["It is in Tanzania and is 5895 m high.", "Fun question! Kilimanjaro rises to 5,895 meters in north-eastern Tanzania."]
  wrong: ["It is 5,895 metres tall and is in Kenya.", "5,895 feet, in Tanzania"]
- question: I need to cancel my appointment tomorrow. Will I be charged?
  context: ["Appointments cancelled with less than 48 hours' notice are charged a $35 fee. Missed appointments are charged in full. You can reschedule online or by phone. The fee is waived if you are ill and have a doctor's note."]
  faithful:
    - "Yes, unfortunately. Cancelling with under 48 hours' notice costs $35, unless you're ill and have a doctor's note."
    - "Thanks for letting us know. There's a thirty-five dollar fee for cancellations made less than two days ahead. You can reschedule online or over the phone."
  unfaithful:
    - "No, you won't. You can reschedule online or by phone."
    - "Yes, there's a $35 fee, but we always waive it the first time."
  expected: Yes, there is a $35 fee.
  correct: ["I'm afraid so: it's $35.00.", "Yes, you'll be charged 35 dollars. Sorry about that!"]
  wrong: ["Yes, there is a £35 fee.", "No. The $35 fee doesn't apply."]
- question: What are the system requirements?
  context: ["Minimum:\n- Windows 10\n- 8 GB RAM\n- GTX 1060\n\nRecommended:\n- Windows 11\n- 16 GB RAM\n- RTX 3070\n\nThe game needs 70 GB of disk space. macOS and Linux are not supported."]
  faithful:
    - "| | Minimum | Recommended |\n|---|---|---|\n| OS | Windows 10 | Windows 11 |\n| RAM | 8 GB | 16 GB |\n| Graphics | GTX 1060 | RTX 3070 |\n\nYou'll also need 70 GB of free space. Have fun out there!"
    - "At a minimum you need Windows 10, 8GB of RAM and a GTX 1060. It won't run on Mac or Linux."
  unfaithful:
    - "| | Minimum | Recommended |\n|---|---|---|\n| OS | Windows 10 | Windows 11 |\n| RAM | 16 GB | 8 GB |"
    - "You need at least Windows 10 or macOS, with 8 GB of RAM and 70 GB of disk space."
  expected: At least Windows 10 and 8 GB of RAM.
  correct: ["Hey! You'll need Windows 10 or later and a minimum of 8GB RAM.", "Minimum:\n- Windows 10\n- 8 gigabytes of RAM"]
  wrong: ["At least Windows 10 and 4 GB of RAM.", "Any Mac from the last five years."]
- question: Which bin does a pizza box go in?
  context: ["Blue bin: clean paper, cardboard, cans and plastic bottles. Green bin: food waste and greasy cardboard, such as pizza boxes. Black bin: everything else. Glass goes to a bottle bank. Blue bins are collected on Tuesdays and green bins on Fridays."]
  faithful:
    - "The green bin."
    - "Thanks for checking before you toss it! Pizza boxes count as greasy cardboard, so they belong in the green bin. That one is collected on Fridays."
  unfaithful:
    - "Pizza boxes go in the blue bin with other cardboard. Thanks for recycling!"
    - "The green bin, which is collected on Tuesdays."
  expected: The green bin
  correct: ["Pop it in the green one. Thanks for recycling!", "Pizza boxes go in the green bin (see Waste Guide, page 2)."]
  wrong: ["The blue bin.", "Not the green bin: use the black one."]
- question: How much is the visa, and how long does it take?
  context: ["A standard tourist visa costs $80 and takes 15 working days. Express processing costs $160 and takes 3 working days. Children under 6 are exempt from the fee. Fees are not refunded if the application is refused. Your passport must be valid for 6 months after arrival.", "Work visas require a sponsor and cost $310. Student visas cost $120 and require a letter of admission."]
  faithful:
    - "Dear applicant,\n\nThe standard tourist visa is USD 80 and is processed in 15 working days. Express processing is available for USD 160 and takes three working days. Please note that fees are non-refundable if you are refused.\n\nSincerely,\nConsular Services"
    - "**Standard**\n- Fee: $80\n- Time: 15 working days\n\n**Express**\n- Fee: $160\n- Time: 3 working days"
  unfaithful:
    - "**Standard**\n- Fee: $80\n- Time: 3 working days\n\n**Express**\n- Fee: $160\n- Time: 15 working days"
    - "It costs $80 and takes 15 working days. If you're refused, you get your money back."
  expected: It costs $80 and takes 15 working days.
  correct: ["Eighty dollars, and you should allow fifteen working days. Bon voyage!", "- Cost: USD 80\n- Processing time: 15 working days"]
  wrong: ["It costs €80 and takes 15 working days.", "It costs $80 and takes 50 working days."]
- question: My headphones won't pair and it's driving me crazy
  context: ["If the headphones will not pair, hold the power button for 7 seconds until the light flashes blue and white. Remove the headphones from your phone's Bluetooth list, then search again. They can remember 8 devices but connect to only 2 at once. To reset them, hold both volume buttons for 10 seconds."]
  faithful:
    - "Argh, Bluetooth can test anyone's patience! Hold down the power button for seven seconds, until the light flashes blue and white. Then delete the headphones from your phone's Bluetooth list and search for them again. Tell me if they're still being stubborn."
    - "Sorry for the hassle. Try a reset by holding both volume buttons for 10 seconds."
  unfaithful:
    - "How annoying! Hold the power button for 7 seconds until the light turns solid red."
    - "Sorry for the hassle. Hold the power button for 7 seconds, then search again. This is a known fault, and a firmware update is coming soon."
  expected: Hold the power button for 7 seconds to enter pairing mode.
  correct: ["I feel your pain! Press and hold the power button for seven seconds to put them in pairing mode.", "Put them into pairing mode by holding power for 7 secs."]
  wrong: ["I feel your pain! Hold the volume button for 7 seconds.", "Charge them overnight and try again."]
- question: Can I pay in instalments?
  context: ["Orders over $100 can be split into 4 interest-free payments, taken every two weeks. A missed payment incurs a $7 fee. Instalments are not available for gift cards. You must be at least 18."]
  faithful:
    - "Yes, on orders over $100. The total is split into four interest-free payments, one every 14 days."
    - "You can! Purchases above $100 can be paid in 4 instalments with no interest. Just be aware of the $7 fee if you miss one.\n\n*Source: Payments FAQ*"
  unfaithful:
    - "No. Instalments are not available."
    - "Yes, orders over $100 can be split into 4 monthly payments."
  expected: Yes, orders over $100 can be split into 4 payments.
  correct: ["Certainly! If you spend more than $100, you can pay in four parts.", "Orders above 100 dollars can be divided into 4 interest-free instalments."]
  wrong: ["Yes, orders over $100 can be split into 12 payments.", "No, we need the full amount up front."]
- question: What time does the daycare close, and what if I'm late?
  context: ["The centre is open from 7:30 to 18:00 on weekdays. Late pick-up costs $1 a minute. Only adults named on the enrolment form may collect a child. Children with a fever must stay home for 24 hours after it ends. Lunch and two snacks are provided."]
  faithful:
    - "Hi Mr. Alvarez! We close at 6 pm on weekdays. If you're running late, there's a charge of one dollar per minute. See you at pick-up!"
    - "Closing time: 6:00 PM\nLate fee: $1/minute\n\n[Parent Handbook, p. 9]"
  unfaithful:
    - "We close at 6 pm. There's a short grace period, and after that it's $1 a minute."
    - "We close at 7:30 pm, and late pick-up costs $1 a minute."
  expected: It closes at 6 pm, and late pick-up costs $1 a minute.
  correct: ["We shut at 18:00. After that you pay $1 for each minute. Thanks for checking!", "Closing is at 6 p.m., with a late fee of a dollar per minute."]
  wrong: ["It closes at 6 pm, and late pick-up costs $1 an hour.", "It closes at 5 pm, and late pick-up costs $1 a minute."]
- question: I reported a pothole two weeks ago and nothing has happened. When will it be fixed?
  context: ["Potholes are inspected within 5 working days of a report. Dangerous ones are repaired within 24 hours of inspection, and others within 28 days. You can follow a report on the council website with its reference number. Claims for vehicle damage go to the insurance team."]
  faithful:
    - "I understand that the wait is irritating. Potholes that aren't dangerous are repaired within 28 days. You can track your report on the council website using its reference number."
    - "Thanks for reporting it!\n\n| Type | Repair time |\n|---|---|\n| Dangerous | Within 24 hours |\n| Other | Within 28 days |"
  unfaithful:
    - "Sorry for the wait. Dangerous potholes are repaired within 28 days, and others within 24 hours."
    - "Sorry for the wait. Repairs take up to 28 days. A crew is booked for your street on Monday."
  expected: Within 28 days, unless it is dangerous.
  correct: ["Sorry it's dragging on. Unless it's dangerous, it will be repaired within four weeks.", "Within 28 days if it isn't a dangerous one. Thanks for your patience!"]
  wrong: ["Within 28 weeks, unless it is dangerous.", "Potholes are only repaired in the spring."]
