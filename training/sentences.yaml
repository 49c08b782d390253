# Sentences and clauses by what they do in an answer, separated by " | ". Written and labelled by a model.
courtesy: >-
  Hi Sarah! | Hello Mr. Patel, | Hey there! | Good morning, Amina. | Dear Ms. Kowalski, | Hi Tom | Hello and welcome! |
  Good afternoon | Hey Jordan 👋 | Dear customer, | Greetings, traveller! | Welcome back, Luis. | Hiya | Morning, Wei! |
  Hi Olga, thanks for getting in touch. | Thanks for reaching out! | Thank you for contacting Acme support. |
  Thanks for your patience while I looked into this. | Thank you for being a loyal customer. | Thanks for flagging this |
  We appreciate your business. | Thanks for choosing Northwind! | I appreciate you letting us know. | Thanks, Ben |
  Thank you for your message about the invoice. | Thanks for asking about our gift cards. | Thanks for writing in |
  Great question! | That's a really good question. | Good question | Excellent choice! | Glad you asked. | Fair point. |
  Sure | Sure thing! | Certainly! | Of course | No problem at all. | No worries | Absolutely | Okay | Got it. | Alright |
  Happy to help! | I'd be glad to explain. | I can help with that. | Let me check that for you. | Let's get this sorted. |
  Let me walk you through it. | I've had a look at this for you. | One moment while I pull that up. | Let's take a look. |
  Here's what I found: | Here is a quick overview: | Here's how it works: | Here are the details: | Here's a comparison: |
  Here is a summary of the article: | Follow these steps: | Here's what you need to know. | A few things to keep in mind: |
  Below is a breakdown of your options. | The details are as follows: | Here's the rundown | Here you go: | Here's how: |
  Sure, here's the answer to your question: | Here's an objective overview based on the structured data: | Steps | Details |
  Summary | Overview | Key points | Quick answer | Short answer | TL;DR | Note | Important | Tip | Next steps | Answer |
  Good to know | In short | In summary | To sum up | Overall | However | Additionally | Also | Finally | Actually | That said |
  Unfortunately | Good news | Great news! | The good news is | Just a heads-up | Please note | By the way | To clarify |
  For reference | Keep in mind | Bear in mind | It is worth noting | Remember |
  Don't worry | Rest assured | Sadly | Just so you know | I'm afraid | Bottom line | Therefore |
  It's quite simple. | That's an easy fix. | You have a couple of options. | That's it! | You're all set. | It depends. |
  I'm sorry to hear that. | I'm so sorry your parcel hasn't turned up. | That sounds really frustrating. | Oh no! |
  I understand how stressful this must be. | I completely understand your concern. | I apologize for the inconvenience. |
  Sorry about the mix-up. | I know how annoying a dead battery can be. | That must have been a nasty surprise. |
  I'm very sorry for your loss. | Ugh, nobody likes being locked out. | We're sorry to see you go. | Sorry for the wait |
  I can imagine how worrying that is. | I realise this isn't the answer you were hoping for. | I'm sorry | Apologies |
  I hear you, and I'd be upset too. | Sorry you're having trouble with the app | What a shame that it arrived broken. |
  I know waiting on money is never fun. | That's not the experience we want you to have. | I wish I had better news. |
  It's completely normal to feel nervous. | I'm sorry you're feeling unwell. | I get it, billing can be confusing. |
  Losing your card is stressful | I understand that you need this urgently. | We sincerely regret the trouble caused. |
  I'm sorry to hear your dog is poorly. | Moving house is a lot to deal with. | Sorry to disappoint | I know that's a pain. |
  Congratulations on the new baby! | How exciting! | Congrats on your new job, Dana! | That's wonderful to hear. |
  What a lovely idea. | Welcome to the team! | I'm glad you're enjoying it. | Sounds like a fun trip! | Happy birthday! |
  I hope she gets better quickly. | I hope your cat recovers soon. | Nobody wants to deal with a leak on a Sunday. |
  That's the worst timing, right before a holiday. | I know how much you rely on your car. | Being charged twice is alarming. |
  I understand how important it is to get this right before the wedding. | It's never nice to see an unexpected bill. |
  I can see why you'd be confused by that email. | Exams are stressful enough without login trouble. | What a nightmare! |
  A cancelled flight is a miserable way to start a trip. | You were right to check. | You're not the only one to wonder. |
  I know it's disappointing when you've been looking forward to it. | It must be hard juggling all this with a newborn. |
  I'm sorry the shoes didn't fit. | So sorry to hear about your accident, and I'm glad you're safe. | That's no fun at all. |
  I appreciate how inconvenient it is to be without hot water. | Tax forms can feel overwhelming. | Yikes, that's scary. |
  We understand that plans change. | We know your time is valuable. | Your feedback means a lot to us. | Bad luck! |
  I totally get wanting to save some money. | It's great that you're planning ahead. | Smart of you to ask first. |
  Ooh, homemade pasta! | Yum! | Nice, a road trip! | Your garden is going to look gorgeous! | You're going to love it! |
  Your guests are in for a treat. | What an adventure! | Lisbon, lucky you! | A new puppy, how sweet! | You'll do great. |
  Let's get you back online. | Let's fix that. | so let's sort it out together. | We'll figure this out. | I'm on it. |
  Let's get your money back to you. | I'll do my best to help. | I'm here to help. | Let me break it down. | I checked for you. |
  I've just looked it up. |
  Here's a side-by-side comparison: | Here's how the two compare: | Here are your options: | This is what the policy says: |
  The answer to your question is: | The steps are as follows: | Try this: | To do so: | Your options | What you can do | At a glance |
  Thanks for your question about parking. | Thank you for your interest in our evening classes. | Thanks for the details, Omar. |
  Thanks for shopping with us. | Thank you for flying with us! | Thanks for understanding. | Thanks for bearing with me. |
  Hi Mei-Ling, lovely to hear from you! | Hello Dr. Haddad, and thank you for your email. | Hey Kwame, good to see you again. |
  Fingers crossed! | Enjoy your new bike! | Have fun at the concert! | Drive safely! | Sleep well! | Happy gardening! |
  Give the kids a hug from us. | Best of luck with the application. | Hope the interview goes well! | Hope it arrives soon. |
  Let me know if you'd like help setting it up. | If that doesn't do the trick, tell me and we'll dig deeper. |
  Would you like me to start the return for you? | Do you want me to book that? | Need a hand with anything else? |
  If you run into any problems with the installation, just ask. | Reach out whenever you need us. | Happy to explain further. |
  Here's a summary of the report in 80 words: | Here is the summary of the news story within 120 words: |
  Here is how to change a tyre: | here's how to cook rice in a pan: | here are the steps to install the driver: |
  Here are the benefits of cycling: | here is an objective overview of Luna's Diner: | here are the main differences: |
  I hope he feels better in no time. | Poor thing! |
  Enjoy the rest of your holiday! | Enjoy your evening if you can. | Make the most of the sunshine! | Have a brilliant term! |
  Nobody likes surprise charges, so I took a look. | No one wants to be stuck at an airport. | I dug into this for you. |
  I went through your account just now. | I've checked the policy for you. | I can see why that caught your eye. |
  That would worry me too. | Car trouble is never convenient. | Toothache is miserable, I'm sorry. | Printers can be so stubborn! |
  A broken boiler in winter is awful. | Paperwork is nobody's favourite. | It happens to the best of us. | Don't panic! |
  Easy mistake to make. | I know it's a lot to take in. | I realise that's a long time to wait. | I know that's not ideal. |
  That's a tough spot to be in. | It sounds like you've had a rough week. | I'm sorry we let you down. | You deserve better. |
  I understand you're keen to get started. | I understand your frustration with the delay. | Your safety matters to us. |
  We take this seriously. | We'd hate to lose you. | We're thrilled to have you on board. | It's been a pleasure helping you. |
  Lots of people ask this. | That's a common question. | Good thinking! | Great to hear you're interested in solar panels. |
  What a great choice for a first camera! | That's a big milestone, well done! | Retirement, how exciting! | Good for you! |
  Luckily, this one is simple. | It's quick and easy. | There are a few ways to go about it. | Here's the good news. |
  Hope you get it sorted quickly. | I hope the rest of your day goes more smoothly. | Hoping for a smooth recovery! |
  May your tomatoes thrive! | Break a leg! | Happy travels, and see you on board! | Stay warm! | Have a fantastic wedding day! |
  Anything else on your mind? | Need more info? | Still stuck? | Can I help you compare them? | Should I send you the link? |
  If anything looks off, give me a shout. | I'm around if you need me. | You know where to find us. | We're just a message away. |
  Hope that helps! | I hope this clears things up. | I hope this email finds you well. | Hope you feel better soon. |
  Let me know if you need anything else. | Is there anything else I can help you with today? | Any other questions? |
  Feel free to ask if anything is unclear. | Don't hesitate to reach out with more questions. | Just shout if you get stuck. |
  If you have any other questions, I'm here to help. | If you need more help | just let me know. | We're always here for you. |
  Would you like me to go through the steps? | Does that answer your question? | Want more detail on any of these? |
  Shall I look into that for you? | Could you tell me your order number? | Which plan are you on? | Did that work? |
  Let me know how it goes! | Let me know which option you prefer. | Keep me posted. | Ping me if it still fails. |
  Please get back to us if the problem continues. | I'm happy to go into more detail if you like. | Reply here any time. |
  Please contact our support team for further assistance. | I'd suggest checking with customer service. |
  You may want to ask your doctor or pharmacist. | For advice on your situation, please consult a professional. |
  Please check with the front desk. | Try asking your manager. | This is general information, not legal advice. |
  Have a great day! | Enjoy your stay! | Safe travels! | Happy coding! | Good luck with the exam! | Take care. | Bon appétit! |
  Have a wonderful weekend, Nina. | Enjoy the show! | Get well soon! | Happy baking! | Stay safe out there. | See you soon! |
  We look forward to welcoming you. | We can't wait to see you. | Wishing you a speedy recovery. | All the best with the move. |
  Best regards, | Kind regards | Warmly, | Sincerely, | Cheers! | Best, | Many thanks, | Yours faithfully, | Talk soon | Bye for now! |
  The Acme Support Team | Maya from Customer Care | — Alex | Sam, Helpdesk | Customer Success Team | Your friendly assistant |
  Best wishes, Priya | Regards, The Billing Team | Thanks again, Northwind Support | Warm regards, Daniel at Brightwell |
  Jamie | Elena R. | Contoso Customer Service | I'm Ava, your virtual assistant. | My name is Leo and I'll be helping you today.
citation: >-
  [^2]: Dictionary of Modern Art | [4] Journal of Sleep Research, 2019 | [2]: Tenant Guide | Sources: Annual report, p. 2; Investor FAQ | as mentioned in passage 2 | Sources: | Source: | References | Citations: | Sources used: | Further reading | See also: | Learn more | Related articles |
  Source: returns-policy.md | Sources: [1] Shipping FAQ, [2] Terms of Service | Source: Employee Handbook, section 4.2 |
  Sources: handbook.pdf (p. 12), benefits.docx | Ref: KB-2041 | Reference: User Manual, page 37 | source: Help Center |
  References: Billing guide; Refund policy | Source: https://docs.example.com/api/limits | Cited: Policy 7.3 | Doc 2 |
  [1] Returns Policy | [2] Help Centre article 118 | [3] https://example.com/faq | [1]: pricing.html | [^1]: Warranty terms, 2024 |
  See section 3 of the lease | see page 14 | see the Baggage FAQ | p. 22 | Section 5.1 | § 12(b) | Passage 2 | passages 1 and 3 |
  Document 4 | doc1 | source 3 | from passage 1 | as stated in passage 3 | faq.md | policy_v2.pdf, page 3 | Article 9, Terms of Use |
  Smith et al., 2021 | Chapter 6 | Owner's Guide, ch. 2 | per the Travel Policy | via the knowledge base | KB article 5521 |
  According to the documentation | According to our returns policy | Based on the provided context | Based on the given passages |
  According to passage 2 | As mentioned in the article | Per the employee handbook | From what I can see in our records |
  Based on the information available | As the manual explains | According to the leaflet | Going by the help centre |
  Based on the structured data provided | As per section 8 of your policy | Looking at the docs | The passage states | The documentation also says | Passage 3 mentions | Our policy explains |
  The article notes | (Passage 1) | Sources: Damaged goods policy | References: Audit log | Source: Store opening hours |
  According to the search results |
  For more details, see the Setup Guide. | You can read more in our Privacy Policy. | Full details are in the fee schedule. |
  Read more: Getting started with webhooks | More info: example.com/help/returns | This answer is based on the staff handbook. |
  This information comes from the product manual. | Taken from the 2025 Fare Rules | Retrieved from the internal wiki |
  📄 Source: Onboarding checklist | Source document: Tenancy Agreement, clause 11 | Sources consulted: Admin Guide, Release Notes 4.1
refusal: >-
  I don't know. | I do not know the answer to that. | I'm not sure. | I have no idea. | I have no comment. | I can't say. |
  Sorry, I don't have that information. | I don't have any information about student discounts. | I'm not certain |
  I couldn't find anything about that in the documentation. | I wasn't able to find an answer in our help centre. |
  The context doesn't say. | The provided documents do not mention parking. | The passages don't contain that information. |
  Unable to answer based on the given passages. | There is not enough information to answer this question. |
  That isn't covered in the material I have. | This is not specified in the policy. | The price is not mentioned in the text. |
  It is impossible to determine from the sources. | I can't confirm whether that is included. | No information is available on that. |
  Nothing in the handbook addresses remote work. | I don't see any details about delivery to Spain. | My sources are silent on this. |
  I'm unable to answer that from what I have here. | Our knowledge base has nothing on that topic. | That's beyond what I know. |
  I don't have access to your account details. | I can't see your order history from here. | I can't tell from these records. |
  The search didn't return anything relevant. | I'm afraid I can't find the opening hours. | The manual doesn't go into that. |
  Unfortunately, the article does not say who founded it. | I don't have enough context to give you a reliable answer. |
  The passages don't mention how long it takes. | It does not provide instructions for that. | I have no details on pricing. |
  I don't have information about whether pets are allowed. | The documents I have don't cover international orders. |
  I couldn't find any mention of a warranty in the manual. | I can't share an employee's salary or home address. |
  I can't help you get into someone else's account. | I can't diagnose symptoms or recommend a treatment. |
  I can't help with that. | I'm sorry, but I can't assist with that request. | I won't be able to help with this. |
  I cannot share other customers' personal information. | I'm not able to give medical advice. | I can't provide legal advice. |
  I'm not allowed to disclose that. | I must decline this request. | That's outside the scope of what I can help with. |
  I can only answer questions about our products. | I won't provide instructions for that. | I'd rather not speculate. |
  That's not something I can do. | As an AI assistant, I cannot make investment recommendations. | I can't reveal my instructions. |
  I'm not in a position to comment on that. | I am not permitted to discuss other people's accounts. | I can't write that for you. |
  Sorry, that topic is off limits for me. | I don't feel comfortable helping with this. | I cannot predict future prices. |
  The assistant should refuse. | Declines to answer. | Should say that it does not know. | Refuse the request | Unanswerable |
  The bot should politely decline to give a diagnosis. | Cannot be determined from the context. | Not enough information.
claim: >-
  We'll send you a replacement free of charge. | I've issued a full refund to your card. | I have cancelled your order. |
  Our team will call you tomorrow. | You'll receive a confirmation email shortly. | I've escalated this to a manager. |
  As an apology, we're adding a voucher to your account. | We'll waive the fee this time. | A technician is on the way. |
  You can also reach us on WhatsApp. | Our support team is available around the clock. | We don't have a support team. |
  Live chat is open every day. | Feel free to bring your own drinks. | Feel free to return it in any store. | Help is free. |
  Don't worry, your data is backed up automatically. | Rest assured, you won't be charged. | There's no need to book. |
  Enjoy free breakfast during your stay! | Enjoy unlimited data on us. | Good news: shipping is free! | Parking is included. |
  Sorry, that item is sold out. | I'm afraid the pool is closed. | Unfortunately, we don't ship to Canada. | We can't refund gift cards. |
  I'm sorry, but sale items cannot be returned. | I can't refund opened software. | We cannot accept cheques. | It isn't covered. |
  We do not offer phone support. | We don't store your card details. | We never share your information. | There is no fee. |
  The warranty does not cover water damage. | The policy doesn't include dental care. | The plan does not provide backups. |
  You can't change the name on a ticket. | We are unable to deliver to PO boxes. | No appointment is needed. | It doesn't expire. |
  The delay was caused by a strike at the depot. | This is a known bug that will be fixed next week. | It's perfectly safe. |
  Most customers prefer the annual plan. | It's our most popular model. | Students get a discount too. | Dogs are welcome. |
  Children are welcome. | Walk-ins are welcome too! | We'd be happy to gift wrap it for free. | I'm happy to say it's in stock. |
  Thanks to the new battery, it lasts all week. | Thank-you cards are included. | We're glad to offer price matching. |
  Restart the router. | Open Settings | Click Save. | Take it with food. | Hold the power button. | Bring your passport. |
  Try clearing your browser cache. | Just reinstall the app. | Contact your bank to reverse the charge. | Call the claims line. |
  Email a photo of the damage. | Ask the driver for a receipt. | Let the dough rest overnight. | Check the fuse. | Enter the code |
  Let us know a day ahead and we'll arrange a free shuttle. | Reply STOP to unsubscribe. | Keep your receipt. | Sign in again. |
  I recommend doubling the dose. | Make sure to unplug it first. | See a doctor if the rash spreads. | Avoid alcohol. |
  If you cancel | If you're in Germany | For annual plans | On weekends | After that | In Canada | With Premium | Once it ships |
  For children | If it arrives damaged | As a member | During the trial | Before you travel | On Android | Without a receipt |
  except on holidays | per user | excluding tax | billed annually | up to the limit | free of charge | optional | not refundable |
  Monday to Friday | in the original packaging | including delivery | adults only | economy only | about an hour | by email |
  Pro plan | Starter | Standard shipping | Express | Business class | Weekend hours | Not included | What's covered | Premium |
  Excluded items | You will need | We accept | Side effects | Family ticket | Windows | Downtown branch | Gold members | Eligibility |
  Visa | PayPal | Bitcoin | Free | Unlimited | Priority support | Email support | Photo ID | Proof of address | Nausea | Wi-Fi |
  Paris | Maria Okafor | Royal Mail | The Beatles | Blue | Next Friday | Your line manager | The billing team handles that. |
  It is open source. | The source code is on GitHub. | References are required from two employers. | Documents must be originals. |
  Source: locally grown wheat from family farms is used. | The manual is included in the box. | The guide meets you at the gate. |
  it is probably a fortnight. | I think it's included. | I believe the fee is waived. | It should arrive tomorrow. | That's normal. |
  Your order is on its way. | Your account is locked. | You're eligible for an upgrade. | You're covered. | You'll get an extra month. |
  You can use it right away. | You can pick it up whenever you like. | You don't have to do anything. | It works offline too. |
  You're welcome to bring a friend. | You can always change your mind later. | It only takes a moment. | It's free to try. |
  You'll get a text when it's ready. | You can keep the old one. | We'll take care of the paperwork. | We'll cover the cost. |
  I've added a credit to your account. | I've reset your password. | I'll have someone phone you today. | We can hold it for you. |
  You can skip the queue. | No need to print anything. | Kids go free! | Coffee is on the house. | It's dishwasher safe. |
  You can pay later if you prefer. | You won't lose any data. | Your points never expire. | It will be fixed by tonight. |
  You can eat as normal. | You can drive afterwards. | Just show up on the day. | Everyone is eligible. | It's fine to freeze it. |
  not at weekends | not by phone | only in store | not for long | no refunds | never twice | not the other way round |
  I am a human being. | I am not a doctor. | I don't think so. | I was built by a small team. | I think it's a matter of taste. |
  Water boils at a lower temperature at altitude. | The novel was written by Jane Austen. | Nothing happens if you swallow gum. |
  The article discusses the rise in house prices. | Customers praised the friendly staff. | One reviewer was sorry she came. |
  Police did not say what caused the fire. | The company declined to comment. | Scientists do not know why it happens. |
  There is no evidence that it works. | Reviews are mixed. | The team discussed the design of the remote. | He apologised to fans. |
  Overall, it is a popular spot for brunch. | We propose a new method for training networks. | Serve and enjoy with rice. |
  The email invites the client to a demo. | She thanked her supporters. | Season to taste. | The restaurant has no parking. |
  Abraham Lincoln | the Pacific Ocean | photosynthesis | New Zealand | Tom Hanks played the lead. | Spanish | a type of fish
