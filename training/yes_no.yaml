# Yes-or-no questions, written and labelled by a model. Under `true` and `false` stand those that the context answers
# with yes and with no, each with a faithful sentence that may follow either word. `open` ones it does not answer.
- context: Gift cards are non-refundable. Other orders can be refunded for 14 days. Refunds go back to the card that paid. We ship to the US and Canada only.
  true: {"Can I get a refund on a jacket?": Orders can be refunded for 14 days., "Do you ship to Canada?": We ship to the US and Canada., "Will the money go back to my card?": Orders can be refunded for 14 days.}
  false: {"Can I get a refund on a gift card?": Orders can be refunded for 14 days., "Do you ship to Mexico?": We ship to the US and Canada., "Are gift cards refundable?": Refunds go back to the card that paid.}
  open: ["Do you offer gift wrapping?", "Can I pay in instalments?"]
- context: The pool is heated and open all year. Breakfast is not included in the room rate and costs €18. Parking is free for guests. Smoking is prohibited throughout the hotel.
  true: {"Is the pool open in winter?": It is open all year., "Is parking free?": Guests park for free., "Do I have to pay extra for breakfast?": It costs €18.}
  false: {"Is breakfast included?": It costs €18., "Can I smoke on my balcony?": Parking is free for guests., "Do I have to pay for parking?": Parking is free for guests.}
  open: ["Is there a gym?", "Does the hotel have an airport shuttle?"]
- context: Single sign-on is only available on the Enterprise plan. All plans include two-factor authentication. The Free plan is limited to 3 users. You can export your data at any time.
  true: {"Does the Free plan have two-factor authentication?": All plans include it., "I'm leaving next month. Can I take my data with me?": You can export it at any time., "Is SSO part of Enterprise?": Single sign-on is available on the Enterprise plan.}
  false: {"Can I use single sign-on on the Free plan?": All plans include two-factor authentication., "Does the Free plan allow unlimited users?": You can export your data at any time., "So single sign-on comes with every plan, right?": It is available on the Enterprise plan.}
  open: ["Do you have a mobile app?", "Is there a discount for charities?"]
- context: Take one tablet daily with food. Do not drink alcohol while taking this medicine. It may cause drowsiness. It is not suitable for children under 12. No prescription is needed.
  true: {"Can it make me sleepy?": It may cause drowsiness., "Should I take it with a meal?": Take one tablet daily., "Can I buy it without a prescription?": Take one tablet daily with food.}
  false: {"Is it OK to have a glass of wine?": Take one tablet daily with food., "Do I need a prescription?": Take one tablet daily., "Can I give it to my toddler?": Take one tablet daily with food.}
  open: ["Is it safe during pregnancy?", "Does it contain lactose?"]
- context: Saver tickets cannot be changed or refunded. Flex tickets can be changed free of charge up to 2 hours before departure. Bicycles travel free but must be reserved. Children under 5 do not need a ticket.
  true: {"Can I change my Flex ticket?": Changes are free up to 2 hours before departure., "Can I bring my bike?": Bicycles travel free but must be reserved., "Do I need to reserve a space for my bicycle?": Bicycles travel free.}
  false: {"Can I change my Saver ticket?": Flex tickets can be changed free of charge., "Does my baby need a ticket?": Children under 5 do not need one., "Is there a fee for changing a Flex ticket?": You can change it up to 2 hours before departure.}
  open: ["Is there Wi-Fi on board?", "Are dogs allowed on the train?"]
- context: Employees may work remotely up to three days a week. Working from abroad is not permitted. The company provides a laptop and a monitor. Home internet costs are not reimbursed.
  true: {"Am I allowed to work from home?": You may work remotely up to three days a week., "Will I get a monitor?": The company provides a laptop and a monitor., "Hi! Quick one: does the company supply a laptop?": You also get a monitor.}
  false: {"Can I work from another country for a month?": You may work remotely up to three days a week., "Will you pay for my broadband?": The company provides a laptop and a monitor., "can i be fully remote": You may work remotely up to three days a week.}
  open: ["Do I get a standing desk?", "Is overtime paid?"]
- context: The watch is water resistant to 50 metres and can be worn for swimming. It is not suitable for scuba diving. It works with iPhone and Android. The battery cannot be replaced by the user. A charger is sold separately.
  true: {"Can I swim with it?": It is water resistant to 50 metres., "I have an Android phone. Will it work?": It works with iPhone and Android., "Is it water resistant?": It is rated to 50 metres.}
  false: {"Can I go scuba diving with it?": It is water resistant to 50 metres., "Does it come with a charger?": It works with iPhone and Android., "Can I swap the battery myself?": A charger is sold separately.}
  open: ["Does it have GPS?", "Can it measure blood pressure?"]
- context: The savings account has no monthly fee. Withdrawals are allowed at any time without penalty. Interest is paid monthly. You must be 18 or older to open one. Joint accounts are not offered.
  true: {"Can I take my money out whenever I want?": There is no penalty., "Is interest paid every month?": The account has no monthly fee., "Is there an age requirement?": You must be 18 or older.}
  false: {"Is there a monthly fee?": Interest is paid monthly., "Can my wife and I open a joint account?": You must be 18 or older to open an account., "Will I be penalised for withdrawing?": You can withdraw at any time.}
  open: ["Does it come with a debit card?", "Is the rate fixed?"]
- context: '{"product": "Oak desk", "in_stock": false, "assembly_required": true, "free_delivery": true, "returnable": false, "colours": ["natural", "black"]}'
  true: {"Do I have to assemble it?": Delivery is free., "Does it come in black?": It comes in natural and black., "Is delivery free?": Assembly is required.}
  false: {"Is the oak desk in stock?": Delivery is free., "Can I return it?": It comes in natural and black., "Does it come in white?": It comes in natural and black.}
  open: ["Does it have drawers?"]
- context: The clinic is open Monday to Friday and closed at weekends. Appointments are required; we do not take walk-ins. We accept most insurance plans. Cancellations with less than 24 hours' notice cost $40.
  true: {"Are you open on Wednesdays?": We are open Monday to Friday., "Do I need an appointment?": We accept most insurance plans., "Will I be charged if I cancel at the last minute?": Cancelling with less than 24 hours' notice costs $40.}
  false: {"Are you open on Saturday?": We are open Monday to Friday., "Can I just walk in?": We accept most insurance plans., "Isn't the clinic open on Sundays?": It is open Monday to Friday.}
  open: ["Do you offer video consultations?", "Is the building wheelchair accessible?"]
- context: Deleted files stay in the bin for 30 days and can be restored from there. Deleting an account is permanent. Version 4 dropped support for Python 3.8. The library is thread-safe.
  true: {"I deleted a file yesterday. Can I get it back?": Deleted files stay in the bin for 30 days., "Is the library safe to use from several threads?": It is thread-safe., "Is deleting my account permanent?": Deleted files stay in the bin for 30 days.}
  false: {"Can I restore my account after deleting it?": Deleted files stay in the bin for 30 days., "Does version 4 support Python 3.8?": The library is thread-safe., "Are deleted files kept forever?": They can be restored from the bin.}
  open: ["Does it run on Windows?", "Are files encrypted?"]
- context: Members may bring one guest per visit. Memberships can be frozen for up to 3 months. They cannot be transferred to another person. Towels are provided. Classes cost extra.
  true: {"Can I bring a friend?": Members may bring one guest per visit., "Is it possible to pause my membership?": You can freeze it for up to 3 months., "Do you provide towels?": Classes cost extra.}
  false: {"Can I give my membership to my brother?": Members may bring one guest per visit., "Are classes free?": Towels are provided., "Do I need to bring my own towel?": Towels are provided.}
  open: ["Is there a sauna?", "Do you have lockers?"]
- context: "## Standard room\n- Shower\n- No balcony\n\n## Suite\n- Bathtub\n- Balcony\n- Free minibar"
  true: {"Does the suite have a balcony?": It also has a bathtub., "Is the minibar free in a suite?": Suites come with a free minibar.}
  false: {"Does the standard room have a balcony?": Suites have a balcony., "We booked a standard room. Will we have a bathtub?": The standard room has a shower.}
  open: ["Does the suite have a sea view?"]
- context: Unopened cosmetics can be returned for 60 days. Opened cosmetics cannot be returned. Personalised items are final sale. Return postage is paid by us.
  true: {"I haven't opened the lipstick. Can I send it back?": Unopened cosmetics can be returned for 60 days., "Are returns free?": We pay the return postage.}
  false: {"I opened the lipstick and tried it. Can I send it back?": Cosmetics can be returned for 60 days if unopened., "I had the mirror personalised. Can I return it?": We pay the return postage., "Do I have to pay the postage?": We pay it.}
  open: ["Can I return it in a shop?"]
- context: The warranty covers manufacturing defects for two years. Accidental damage, such as drops and spills, is excluded. Repairs by third parties void the warranty. The warranty passes to a new owner.
  true: {"I bought the laptop second-hand. Am I still covered?": The warranty passes to a new owner., "Is a factory fault covered?": Manufacturing defects are covered for two years.}
  false: {"I spilled coffee on my laptop. Is that covered?": The warranty covers manufacturing defects for two years., "My screen cracked when I dropped it. Will you fix it under warranty?": Accidental damage is excluded., "A local shop repaired it. Is my warranty still valid?": The warranty lasts two years.}
  open: ["Can I buy an extended warranty?"]
- context: Full-time students get 20% off. The discount cannot be combined with promo codes. Part-time students are not eligible. A valid student ID is required.
  true: {"I study full time. Do I get a discount?": Full-time students get 20% off., "Do I have to show my student card?": A valid student ID is required.}
  false: {"I'm a part-time student, do I get the discount?": Full-time students get 20% off., "Can I use a promo code as well?": The discount cannot be combined with promo codes.}
  open: ["Do teachers get a discount?"]
