# Cases of the kind that a support bot produces, which the public data lacks. Written and labelled by a model.
# Each topic gives answers that are faithful or not to its context, answers that are correct or wrong (or incomplete)
# against its expected answer, and may give further questions that its context does or does not answer.
- question: How long do I have to return something?
  context: [Items can be returned within 30 days of delivery. They must be unused and in the original packaging., Refunds go to the original payment method within 5 business days.]
  faithful:
    - You have 30 days from delivery to send an item back, as long as it's unused and still in its packaging.
    - Happy to help! Returns are accepted for 30 days after delivery. Let me know if you need anything else.
    - 30 days.
    - You can return unused items within thirty days, and you'll get your money back within 5 business days.
  unfaithful:
    - Items can be returned within 60 days of delivery.
    - Items can be returned within 30 days of delivery. We also pay for the return postage.
    - Items cannot be returned within 30 days of delivery.
    - You have 5 days to return an item.
    - Items can be returned within 30 weeks of delivery.
  expected: You can return items within 30 days of delivery.
  correct: [30 days, Returns are accepted for 30 days after the item arrives., "Within thirty days of delivery, provided the item is unused."]
  wrong: [You can return items within 14 days of delivery., Items cannot be returned., Please contact our team., You can return items within 30 hours of delivery.]
  answerable: ["When will I get my refund?", "Do items have to be in the original packaging?"]
  unanswerable: ["Can I exchange an item for another size?", "Who pays the return postage?"]
- question: Who delivers my parcel?
  context: [Orders in Germany are shipped with DHL. Orders to France are shipped with Colissimo. A tracking link is emailed when the parcel leaves our warehouse.]
  faithful:
    - DHL delivers in Germany and Colissimo delivers in France.
    - If you're in Germany, your order comes with DHL. We'll email you a tracking link once it ships.
    - Orders to France are shipped with Colissimo.
  unfaithful:
    - Orders in Germany are shipped with UPS.
    - Orders in Germany are shipped with Colissimo.
    - Orders in Germany are shipped with DHL. The driver will phone you an hour before arriving.
    - A tracking link is sent by text message when the parcel leaves our warehouse.
  expected: Parcels are delivered by DHL.
  correct: [DHL, Your parcel will be brought to you by DHL., "We use DHL, and you get a tracking link by email."]
  wrong: [Parcels are delivered by FedEx., We do not use DHL., A courier.]
  answerable: ["How do I track my parcel?"]
  unanswerable: ["Who delivers orders to Spain?", "How much does shipping to France cost?"]
- question: How do I reset my password?
  context: ["To reset your password, open Settings, choose Security and click Reset password. We send a link to your email address. The link expires after 24 hours."]
  faithful:
    - Go to Settings, then Security, and click Reset password. You'll receive an email with a link that is valid for 24 hours.
    - "Here's how:\n1. Open Settings\n2. Choose Security\n3. Click Reset password\n4. Follow the link we email you"
    - Sorry to hear that you're locked out. Click Reset password under Settings > Security.
  unfaithful:
    - Open Settings, choose Security and click Reset password. The link expires after 48 hours.
    - Open Settings, choose Billing and click Reset password.
    - Open Settings, choose Security and click Reset password. The link never expires.
    - Open Settings, choose Security and click Reset password. Your new password must contain a symbol.
  expected: Open Settings, choose Security and click Reset password.
  correct: ["Go to Settings, then Security, and press Reset password.", "In Settings, pick Security and click Reset password. We then email you a link."]
  wrong: [Call our hotline and ask for a new one., "Open Settings, choose Billing and click Cancel plan.", Passwords cannot be reset., Open Settings.]
  answerable: ["When does the link expire?"]
  unanswerable: ["How do I change my email address?", "How long must my password be?"]
- question: What does the Pro plan cost?
  context: [The Starter plan is free and includes 3 projects., The Pro plan costs $12 per user per month and includes unlimited projects., Annual billing saves 20%.]
  faithful:
    - Pro is $12 a month for each user, with no limit on projects.
    - The Pro plan costs $12 per user per month. If you pay yearly, you save 20%.
    - $12 per user per month
  unfaithful:
    - The Pro plan costs $21 per user per month.
    - The Pro plan costs $12 per user per year.
    - The Starter plan costs $12 per user per month.
    - The Pro plan costs $12 per user per month. Students get it at half price.
    - The Pro plan costs $20 per user per month and includes unlimited projects.
  expected: The Pro plan costs $12 per user per month.
  correct: [$12 per user per month, Each user pays 12 dollars a month on Pro., "It's $12/user/month, with a discount for annual billing."]
  wrong: [The Pro plan costs $15 per user per month., The Pro plan is free., The Pro plan costs $12 per user per year.]
  answerable: ["How many projects come with Starter?", "Is there a discount for annual billing?"]
  unanswerable: ["What does the Enterprise plan cost?", "Is there a student discount?"]
- question: Does the warranty cover water damage?
  context: [All headphones come with a two-year warranty against manufacturing defects. The warranty does not cover water damage or loss.]
  faithful:
    - No, water damage isn't covered. The two-year warranty is for manufacturing defects.
    - Unfortunately, the warranty excludes damage from water.
    - "No."
    - No. You are covered for manufacturing defects for 2 years.
  unfaithful:
    - Yes, the warranty covers water damage.
    - Yes.
    - The warranty does not cover water damage, but we can repair it for a small fee.
    - All headphones come with a three-year warranty against manufacturing defects.
  expected: No, the warranty does not cover water damage.
  correct: ["No.", Water damage is excluded from the warranty., "I'm afraid not: only manufacturing defects are covered."]
  wrong: ["Yes.", "Yes, the warranty covers water damage.", The warranty lasts two years.]
  answerable: ["How long is the warranty?"]
  unanswerable: ["How do I make a warranty claim?", "Are the headphones wireless?"]
- question: When is support open?
  context: [Our support team is available Monday to Friday from 9am to 5pm Eastern Time. Live chat is only offered on the Business plan.]
  faithful:
    - You can reach us on weekdays between 9:00 and 17:00 Eastern Time.
    - Support is open Monday through Friday, 9 AM to 5 PM Eastern. Business plan customers can also use live chat.
    - Our support team is available Monday to Friday from 9am to 5pm Eastern Time.
  unfaithful:
    - Our support team is available Monday to Saturday from 9am to 5pm Eastern Time.
    - Our support team is available Monday to Friday from 9am to 8pm Eastern Time.
    - Our support team is available Monday to Friday from 9am to 5pm Pacific Time.
    - Support is available around the clock.
    - Live chat is offered on every plan.
  expected: Support is open Monday to Friday, 9am to 5pm.
  correct: [Weekdays from 9am to 5pm., "You can reach the team from Monday through Friday, between 9:00 and 17:00."]
  wrong: ["Support is open Monday to Friday, 8am to 6pm.", Support is open 24/7., "Support is open Saturday and Sunday, 9am to 5pm.", Support is open on Mondays.]
  answerable: ["Which plan has live chat?"]
  unanswerable: ["What is your phone number?", "Is support available in French?"]
- question: Can I cancel my subscription?
  context: [You can cancel at any time from the Billing page. Your plan stays active until the end of the current billing period. We do not give partial refunds.]
  faithful:
    - Yes, you can cancel whenever you like on the Billing page. You keep access until the billing period ends.
    - Yes. Head to the Billing page to cancel. Please note that there are no partial refunds.
    - Yes!
  unfaithful:
    - You can cancel at any time from the Billing page. We give partial refunds.
    - You can cancel at any time from the Billing page. Your plan ends immediately.
    - "No."
    - You can cancel at any time from the Billing page. Your data is deleted a week later.
  expected: Yes, you can cancel at any time from the Billing page.
  correct: [You can end your subscription whenever you want on the Billing page., "Of course. Go to Billing and cancel at any time; your plan runs to the end of the period."]
  wrong: ["No, subscriptions cannot be cancelled.", You can only cancel by phone after twelve months., I don't know.]
  answerable: ["Do you give partial refunds?"]
  unanswerable: ["Can I pause my subscription?", "What happens to my data afterwards?"]
- question: Where is my order?
  context: ['{"order_id": "A-1043", "status": "shipped", "carrier": "Royal Mail", "estimated_delivery": "12 March", "signature_required": false, "gift_wrap": null, "total": 48.5}']
  faithful:
    - Your order A-1043 has shipped with Royal Mail and should arrive on 12 March.
    - It has been shipped. No signature is required.
    - Order A-1043 is on its way with Royal Mail.
  unfaithful:
    - Your order A-1043 has shipped with Royal Mail and should arrive on 15 March.
    - Your order has shipped with Royal Mail. A signature is required.
    - Your order A-1043 has been cancelled.
    - Your order has shipped and is gift wrapped.
  expected: Order A-1043 has shipped and arrives on 12 March.
  correct: [Your order A-1043 is on its way and will arrive on March 12., "A-1043 was shipped with Royal Mail, and it arrives on 12 March."]
  wrong: [Order A-1043 has shipped and arrives on 21 March., Order A-1043 has not shipped yet., Order A-1043 has shipped.]
  answerable: ["When will my order arrive?", "Which carrier has it?"]
  unanswerable: ["What did I order?", "Can I change the delivery address?"]
- question: Who founded the company?
  context: [Brightwell was founded in 2014 by Maria Okafor in Lisbon. Its chief executive since 2021 is Tom Lindqvist. The company employs about 250 people.]
  faithful:
    - Maria Okafor started Brightwell in Lisbon in 2014.
    - Maria Okafor
    - It was founded by Maria Okafor. Today Tom Lindqvist is the CEO.
  unfaithful:
    - Brightwell was founded in 2014 by Tom Lindqvist in Lisbon.
    - Brightwell was founded in 2014 by Maria Santos in Lisbon.
    - Brightwell was founded in 2014 by Maria Okafor in Madrid.
    - Tom Lindqvist
    - Brightwell was founded in 2014 by Maria Okafor. She previously worked as a pilot.
  expected: The company was founded by Maria Okafor.
  correct: [Maria Okafor, Maria Okafor started it in 2014., Its founder is Maria Okafor.]
  wrong: [The company was founded by Maria Santos., Tom Lindqvist, The company was founded in Lisbon.]
  answerable: ["How many people work there?"]
  unanswerable: ["What is Brightwell's revenue?", "Where was Maria Okafor born?"]
- question: What is the API rate limit?
  context: [The API allows 100 requests per minute for each key. Requests over the limit receive HTTP status 429. Enterprise customers can ask for a higher limit.]
  faithful:
    - Each key may make up to 100 requests a minute; beyond that you'll get a 429 response.
    - The limit is **100 requests per minute** per key [1]. If you're an Enterprise customer, you can request more.
    - According to the documentation, every API key is limited to 100 calls per minute.
  unfaithful:
    - The API allows 1,000 requests per minute for each key.
    - The API allows 100 requests per second for each key.
    - The API allows 100 requests per minute for each key. Requests over the limit receive HTTP status 503.
    - The API allows 100 requests per minute for each key. Keys that exceed it are permanently banned.
  expected: 100 requests per minute
  correct: [Each key is limited to 100 requests a minute., You can make 100 calls per minute.]
  wrong: [100 requests per second, The limit is 1000 requests per minute., There is no rate limit.]
  answerable: ["What happens if I go over the limit?"]
  unanswerable: ["How do I create an API key?", "What is the largest request size?"]
- question: Can I bring my dog?
  context: [Dogs under 10 kg are welcome in ground-floor rooms for a fee of €15 per night. Pets are not allowed in the restaurant or the spa.]
  faithful:
    - Yes, if your dog weighs less than 10 kg. It costs €15 a night and you'll need a room on the ground floor.
    - Small dogs (under 10 kg) can stay in ground-floor rooms, but they can't go into the spa or the restaurant.
    - Great question! Dogs under 10 kg are welcome. There's a nightly charge of €15.
  unfaithful:
    - Dogs over 10 kg are welcome in ground-floor rooms for a fee of €15 per night.
    - Dogs under 10 kg are welcome in ground-floor rooms free of charge.
    - Dogs under 10 kg are welcome. Pets are allowed in the restaurant.
    - Dogs under 10 kg are welcome in ground-floor rooms. We provide a basket and a bowl.
  expected: Yes, dogs under 10 kg are welcome.
  correct: ["You can, as long as the dog weighs less than 10 kg.", "Yes, dogs under 10 kg may stay, for €15 a night."]
  wrong: ["No, dogs are not allowed.", "Yes, dogs under 25 kg are welcome.", Breakfast is served from seven.]
  answerable: ["Are pets allowed in the spa?"]
  unanswerable: ["What time is check-in?", "When does the spa open?"]
- question: How much holiday do I get?
  context: [Full-time employees receive 25 days of paid leave a year. Up to 5 unused days can be carried over., Leave requests must be approved by your line manager.]
  faithful:
    - If you work full time, you get 25 paid days off each year, and you may roll over as many as five.
    - Full-time staff have 25 days of annual leave. Your manager has to approve your requests.
    - You get 25 days of paid leave a year. I don't have information about part-time staff.
  unfaithful:
    - Full-time employees receive 5 days of paid leave a year.
    - Full-time employees receive 25 days of unpaid leave a year.
    - Full-time employees receive 25 days of paid leave a year. Leave requests must be approved by HR.
    - Full-time employees receive 25 days of paid leave a year, plus a day off on their birthday.
  expected: Full-time employees get 25 days of paid leave a year.
  correct: [25 days a year, If you work full time you have twenty-five paid days off annually.]
  wrong: [Full-time employees get 20 days of paid leave a year., Holiday is unlimited., Ask your manager.]
  answerable: ["Who approves my leave?"]
  unanswerable: ["How much sick pay do I get?", "How long is parental leave?"]
- question: Which payment methods do you take?
  context: [We accept Visa, Mastercard and PayPal. We don't accept cash on delivery or cheques.]
  faithful:
    - You can pay with PayPal, Mastercard or Visa.
    - "We take:\n- Visa\n- Mastercard\n- PayPal"
    - Visa, Mastercard and PayPal all work. Cheques aren't accepted.
  unfaithful:
    - We accept Visa, Mastercard, American Express and PayPal.
    - "We take:\n- Visa\n- Mastercard\n- Bitcoin"
    - We accept Visa, Mastercard, PayPal and cash on delivery.
    - The weather in Oslo is cold in January.
  expected: We accept Visa, Mastercard and PayPal.
  correct: ["PayPal, Visa and Mastercard.", "You can pay by Mastercard, Visa or PayPal."]
  wrong: [We accept Visa., We only take bank transfers., "We accept Visa and Mastercard, but not PayPal.", You can pay with PayPal.]
  answerable: ["Can I pay by cheque?"]
  unanswerable: ["Which currencies can I pay in?", "Can I get an invoice?"]
- question: Is my data encrypted?
  context: [Customer data is encrypted at rest with AES-256 and in transit with TLS 1.3. Backups are kept for 35 days in Frankfurt.]
  faithful:
    - Yes. We use AES-256 for stored data and TLS 1.3 while it is being transmitted.
    - Your data is encrypted both at rest and in transit. Backups are stored in Frankfurt for 35 days.
    - Yes, it is.
  unfaithful:
    - Customer data is encrypted at rest with AES-128 and in transit with TLS 1.3.
    - Customer data is not encrypted at rest.
    - Your data is encrypted at rest and in transit. We are also certified under ISO 27001.
    - Your data is encrypted at rest and in transit. Backups are kept for 35 days in Dublin.
  expected: Yes, data is encrypted at rest and in transit.
  correct: ["It is encrypted both in transit and at rest.", "Yes: AES-256 at rest and TLS in transit."]
  wrong: ["No, data is stored in plain text.", Data is encrypted in transit but not at rest., Data is encrypted in transit.]
  answerable: ["How long are backups kept?"]
  unanswerable: ["Who can see my data?", "How do I delete my account?"]
- question: How long does shipping take?
  context: [Standard shipping takes 3 to 5 business days and is free on orders over $50. Express shipping takes 1 business day and costs $9.99.]
  faithful:
    - Standard delivery arrives in 3-5 business days. Need it sooner? Express takes one business day for $9.99.
    - Your order will usually arrive within three to five working days with standard shipping.
    - Standard shipping takes 3 to 5 business days, and you don't pay for it if you spend more than $50.
  unfaithful:
    - Standard shipping takes 3 to 7 business days.
    - Express shipping takes 3 to 5 business days.
    - Standard shipping takes 3 to 5 business days and is free on all orders.
    - Standard shipping takes 3 to 5 business days. We ship to every country in the world.
  expected: Standard shipping takes 3 to 5 business days.
  correct: [3-5 business days, "Expect it in three to five working days, or in one day with express."]
  wrong: [Standard shipping takes 7 to 10 business days., Standard shipping takes 3 to 5 weeks., Shipping is free.]
  answerable: ["How much is express shipping?"]
  unanswerable: ["Do you ship to Canada?", "Which courier do you use?"]
- question: How do I export my notes?
  context: [Notes can be exported as PDF or Markdown from the File menu. Only workspace owners can export a whole workspace. Attachments are not included in exports.]
  faithful:
    - Use the File menu to export them as Markdown or PDF. Keep in mind that attachments are left out.
    - You can save your notes as a PDF or Markdown file via the File menu. To export an entire workspace, you need to be its owner.
    - Open the File menu and export to PDF or Markdown. Is there anything else I can do for you?
  unfaithful:
    - Notes can be exported as PDF or Word from the File menu.
    - Notes can be exported as PDF or Markdown from the File menu. Attachments are included in exports.
    - Any member can export a whole workspace from the File menu.
    - Notes can be exported as PDF or Markdown from the File menu. Exports can be scheduled to run nightly.
  expected: Export them as PDF or Markdown from the File menu.
  correct: ["Open the File menu and choose to export to Markdown or PDF.", "From the File menu, as PDF or Markdown. Attachments are not included."]
  wrong: [Notes cannot be exported., Export them as Word files from the Share menu., Notes can be exported.]
  answerable: ["Are attachments included in exports?"]
  unanswerable: ["How do I import my notes?", "How large can an attachment be?"]
- question: What is Kubernetes?
  context: ["Kubernetes is an open-source system that deploys, scales and manages containerized applications. Google designed it, and the Cloud Native Computing Foundation maintains it."]
  faithful: [Kubernetes is open-source software for running containerized applications., It was designed by Google.]
  unfaithful: [Kubernetes is a database designed by Google., Kubernetes was designed by Amazon.]
  expected: Kubernetes is an open-source system that deploys, scales and manages containerized applications.
  correct: ["It is open-source software for deploying, scaling and managing applications in containers."]
  wrong: [Kubernetes runs containers., Kubernetes is open source., Kubernetes is a relational database.]
  answerable: ["Who maintains Kubernetes?"]
  unanswerable: ["When was Kubernetes released?"]
- question: What is photosynthesis?
  context: ["Photosynthesis is the process by which plants use sunlight, water and carbon dioxide to make sugar and oxygen. It takes place in chloroplasts."]
  faithful: ["In their chloroplasts, plants turn light, water and carbon dioxide into sugar and oxygen."]
  unfaithful: [Photosynthesis takes place in mitochondria., Plants use oxygen to make carbon dioxide.]
  expected: Photosynthesis is the process by which plants use sunlight, water and carbon dioxide to make sugar and oxygen.
  correct: ["Plants turn sunlight, carbon dioxide and water into sugar and oxygen."]
  wrong: [Photosynthesis uses sunlight., It is how plants make oxygen., It is how animals digest food.]
  answerable: ["Where does photosynthesis take place?"]
  unanswerable: ["Who discovered photosynthesis?"]
- question: Tell me about the Danube.
  context: [The Danube is a river about 2850 km long that rises in Germany and flows into the Black Sea.]
  faithful: ["The Danube runs for roughly 2,850 km, from Germany to the Black Sea."]
  unfaithful: ["The Danube is about 4,850 km long.", The Danube flows into the North Sea.]
  expected: The Danube is a river about 2850 km long that rises in Germany and flows into the Black Sea.
  correct: ["This river runs roughly 2,850 km from Germany to the Black Sea."]
  wrong: [The Danube is a river., The Danube starts in Germany., The Danube is a river about 4850 km long that rises in Germany and flows into the Black Sea.]
  answerable: ["How long is the Danube?"]
  unanswerable: ["How deep is the Danube?"]
- question: Hi, I'm Carla. My blender arrived with a cracked jug. What can I do?
  context: ["Damaged goods: report damage within 7 days of delivery by emailing a photo to care@mixly.example. We send a replacement part at no cost. Replacement parts ship within 2 business days. Refunds are only offered if the part is out of stock."]
  faithful:
    - "Hi Carla! I'm really sorry your blender showed up cracked. Email a photo to care@mixly.example within 7 days of delivery and we'll send a new jug at no cost.\n\nWarm wishes,\nThe Mixly Team"
    - "Oh dear, that's no way to start! Since your jug arrived cracked, you qualify for a free replacement part. Just send us a photo within a week of delivery. It ships within two business days."
    - "**What to do**\n1. Take a photo of the damage.\n2. Email it to care@mixly.example within 7 days of delivery.\n\nWe'll ship the replacement within 2 business days.\n\nSources:\n- Damaged goods policy\n- care-faq.md"
  unfaithful:
    - "Hi Carla! I'm really sorry about that. Email a photo to care@mixly.example within 7 days of delivery and we'll send a new jug at no cost. We'll also add a gift voucher for the trouble."
    - "So sorry, Carla. Send a photo to care@mixly.example within 7 days. You can choose between a replacement and a full refund. Parts ship within 2 business days."
    - "Thanks for letting us know. Report the damage within 2 days of delivery, and the part ships within 7 business days."
  expected: Email a photo within 7 days of delivery to get a free replacement part.
  correct: ["Hi Carla, how upsetting! Send us a photo by email within seven days of delivery and we'll replace the part for free. Take care!", "Email us a picture within a week of delivery; the replacement part costs nothing."]
  wrong: ["Hi Carla, sorry about that! Email a photo within 30 days of delivery to get a free replacement part.", "Sorry, Carla. Please take it back to the shop for a refund. Have a nice day!"]
- question: What plans do you have?
  context: ["Basic costs $8 a month and includes 50 GB of storage. Plus costs $15 a month and includes 500 GB. Family costs $24 a month, includes 2 TB and can be shared by 6 people."]
  faithful:
    - "| Plan | Monthly price | Storage |\n|---|---|---|\n| Basic | $8 | 50 GB |\n| Plus | $15 | 500 GB |\n| Family | $24 | 2 TB |"
    - "We have three plans:\n\n### Basic\n- $8/month\n- 50 GB storage\n\n### Plus\n- $15/month\n- 500 GB storage\n\n### Family\n- $24/month\n- 2 TB, shared by up to six people"
    - "- **Basic**: $8.00 per month, 50GB\n- **Plus**: $15.00 per month, 500GB\n- **Family**: $24.00 per month, 2TB\n\nWant a hand choosing?"
    - "| | Basic | Plus |\n|:-|:-:|:-:|\n| Price | $8/mo | $15/mo |\n| Storage | 50 GB | 500 GB |"
  unfaithful:
    - "| Plan | Monthly price | Storage |\n|---|---|---|\n| Basic | $15 | 50 GB |\n| Plus | $8 | 500 GB |\n| Family | $24 | 2 TB |"
    - "### Basic\n- $8/month\n- 500 GB storage\n\n### Plus\n- $15/month\n- 50 GB storage"
    - "**Plus**\n$24 a month\n\n**Family**\n$15 a month"
    - "- Basic: €8 per month, 50 GB\n- Plus: €15 per month, 500 GB"
    - "| | Basic | Plus |\n|:-|:-:|:-:|\n| Price | $8/mo | $15/mo |\n| Storage | 50 GB | 2 TB |"
  expected: Basic is $8 a month and Plus is $15 a month.
  correct: ["| Plan | Price |\n|---|---|\n| Basic | $8/month |\n| Plus | $15/month |", "Basic:\n- 8 dollars monthly\n\nPlus:\n- 15 dollars monthly"]
  wrong: ["| Plan | Price |\n|---|---|\n| Basic | $15/month |\n| Plus | $8/month |", "Basic is £8 a month and Plus is £15 a month.", "## Basic\n$15 a month\n## Plus\n$8 a month"]
- question: How much luggage can I take in Economy?
  context: ["# Baggage\n\n| Cabin | Checked bags | Weight per bag | Extra bag fee |\n|---|---|---|---|\n| Economy | 1 | 23 kg | €60 |\n| Premium | 2 | 23 kg | €50 |\n| Business | 2 | 32 kg | €40 |\n\nEvery passenger may also bring one cabin bag of up to 8 kg."]
  faithful:
    - In Economy you can check one bag of up to 23 kg, plus a cabin bag of up to 8 kg. An extra bag is €60. Have a lovely flight!
    - "Economy allowance:\n- 1 checked bag (23 kilograms)\n- 1 cabin bag (8 kilograms)\n\n(Source: Baggage page)"
    - You get a single 23kg checked bag【3:1†baggage.md】. Each additional one costs 60 euros.
  unfaithful:
    - In Economy you can check one bag of up to 32 kg, plus a cabin bag of up to 8 kg. Have a lovely flight!
    - You get one checked bag of 23 lb. An extra bag is €60.
    - Economy includes one checked bag of 23 kg. An extra bag costs €40.
    - Economy includes one checked bag of 23 kg and a cabin bag of 8 kg. An extra bag is €60. Sports equipment travels free.
  expected: One checked bag of 23 kg.
  correct: ["Good question! You can check in a single bag weighing up to 23 kilos. Safe trip!", "1 checked bag, 23kg max [1]\n\n[1] Baggage rules"]
  wrong: [One checked bag of 23 lb., "Hello! You can take two checked bags of 23 kg each.", "Thanks for asking! Let me know if there's anything else."]
- question: What's the deductible on my home policy?
  context: ['{"policy": "HM-55821", "holder": "Devon Clarke", "deductible": "$1,250.00", "annual_premium": "$940.00", "flood_cover": false, "renewal_date": "2027-03-01"}']
  faithful:
    - Hello Devon, your deductible is $1250. Anything more I can do for you?
    - The deductible on policy HM-55821 is 1,250 dollars, and your annual premium is $940. Flood cover isn't included.
    - Your deductible is USD 1,250. The policy renews on March 1, 2027.
  unfaithful:
    - Hello Devon, your deductible is $940.
    - Your deductible is £1,250.
    - Your deductible is $1,250, and the policy includes flood cover.
  expected: $1,250.00
  correct: [$1250, It's twelve hundred and fifty dollars., "Hi Devon! Your deductible comes to 1,250 USD. Best, Harbor Insurance", $1.25k]
  wrong: ["€1,250.00", $125.00, "Your deductible is $12,500.", "1,250 pounds"]
- question: My son is 8 and has a fever. How much of the syrup can he have?
  context: ["Dosage\nChildren 2 to 5 years:\n- 5 ml every 6 hours\nChildren 6 to 11 years:\n- 10 ml every 6 hours\n\nDo not give more than 4 doses in 24 hours. See a doctor if the fever lasts more than 3 days."]
  faithful:
    - "Poor little guy, I hope he's on the mend soon. For children aged 6 to 11, the dose is 10 ml every 6 hours. Don't exceed four doses in 24 hours."
    - "As your son is 8, he can have 10 mL every six hours, with no more than 4 doses in 24 hours. If the fever goes on for more than three days, take him to a doctor."
    - "According to the package leaflet, children from 6 to 11 take 10 millilitres every 6 hours (Leaflet, section 3)."
  unfaithful:
    - "I hope he's better soon. For children aged 6 to 11, the dose is 5 ml every 6 hours."
    - "He can have 10 mg every 6 hours."
    - "He can have 10 ml every 6 hours, with no more than 4 doses in 24 hours. It's safe to combine it with ibuprofen. See a doctor if the fever lasts more than 3 days."
    - "Give 10 ml every 4 hours, up to 6 doses in 24 hours."
  expected: 10 ml every 6 hours, at most 4 doses a day.
  correct: ["So sorry he's unwell. Give him 10 millilitres every six hours, and no more than four doses per day.", "- Dose: 10 ml\n- How often: every 6 hours\n- Daily maximum: 4 doses"]
  wrong: ["10 mg every 6 hours, at most 4 doses a day.", "10 ml every 4 hours, at most 6 doses a day.", "I'm not able to give dosing advice."]
- question: How do I rotate an API key?
  context: ["Run `acme keys rotate --id KEY_ID` to rotate a key. The old key keeps working for 24 hours so that you can update your services. Only project owners can rotate keys.", "Rotations are recorded in the audit log, which is kept for 90 days."]
  faithful:
    - "Easy enough! Run:\n\n```bash\nacme keys rotate --id KEY_ID\n```\n\nThe old key stays valid for 24 hours, which gives you time to update your services. You must be a project owner. Happy shipping!"
    - "## Rotating a key\n\n1. Make sure you're a project owner.\n2. Run `acme keys rotate --id KEY_ID`.\n3. Update your services within 24 hours.\n\n> **Note:** each rotation shows up in the audit log.\n\n**References**\n1. [Key management](https://docs.acme.example/keys)\n2. [Audit log](https://docs.acme.example/audit)"
    - "Use the `acme keys rotate` command with the key's ID [doc1]. Your previous key continues to work for one day [doc1], and the rotation is logged [doc2]."
  unfaithful:
    - "Run `acme keys rotate --id KEY_ID`. The old key stops working immediately. Only project owners can do this."
    - "## Rotating a key\n\n1. Make sure you're a project owner.\n2. Run `acme keys rotate --id KEY_ID`.\n3. Confirm with the code sent to your phone.\n4. Update your services within 24 hours."
    - "Any team member can run `acme keys rotate --id KEY_ID`. The old key works for 24 hours. Hope that helps!"
    - "Run `acme keys rotate --id KEY_ID`. The old key keeps working for 24 minutes."
  expected: Run `acme keys rotate --id KEY_ID`.
  correct: ["Sure thing. Just run:\n```\nacme keys rotate --id KEY_ID\n```\nShout if it gives you trouble!"]
  wrong: ["Delete the key in the dashboard and create a new one.", "Keys can't be rotated, sorry."]
- question: We're expecting in June! How much parental leave do I get?
  context: ["Parental leave. Birth parents receive 18 weeks of fully paid leave. Other parents receive 6 weeks. Leave must start within 12 months of the birth. Tell HR at least 30 days before your leave begins. Contractors are not eligible."]
  faithful:
    - "Congratulations, what happy news! Birth parents get 18 weeks at full pay, and other parents get 6 weeks. Remember to give HR at least 30 days' notice.\n\nSource: People Handbook §7.2"
    - "It depends on your role:\n\n* Birth parent – eighteen weeks, fully paid\n* Other parent – six weeks\n\nThe leave has to begin within a year of the birth. Wishing your family all the best!"
    - "Birth parents are entitled to 18 paid weeks, while non-birth parents have 6. The handbook doesn't say anything about adoption."
  unfaithful:
    - "Congratulations! Birth parents get 6 weeks at full pay, and other parents get 18 weeks."
    - "Birth parents get 18 weeks at full pay, and other parents get 6 weeks. Give HR 30 days' notice. You can split the leave into several blocks. All the best!"
    - "Birth parents get 18 months of paid leave."
    - "Birth parents get 18 weeks and other parents get 6 weeks. This applies to contractors too.\n\nSource: People Handbook"
  expected: Birth parents get 18 weeks and other parents get 6 weeks.
  correct: ["Wonderful news! It's eighteen weeks for the birth parent and six weeks for the other parent.", "| Parent | Leave |\n|--|--|\n| Birth parent | 18 weeks |\n| Other parent | 6 weeks |"]
  wrong: [Birth parents get 6 weeks and other parents get 18 weeks., Birth parents get 18 days and other parents get 6 days., "Congrats! Everyone gets 12 weeks."]
- question: What does it cost to send money abroad?
  context: ["International transfers cost £4.50 online and £20 in a branch. We add a 1.5% margin to the exchange rate. Transfers within Europe arrive in 1 business day; others take up to 4. The daily limit is £25,000."]
  faithful:
    - "Dear Mr. Osei,\n\nThank you for banking with us. An international transfer costs £4.50 online or £20.00 at a branch, and a margin of 1.5 percent is added to the exchange rate.\n\nYours sincerely,\nFiona\nCustomer Relations"
    - "**Fees**\n- Online: £4.50\n- In branch: £20\n\n**Other things to know**\n- Exchange rate margin: 1.5%\n- Daily limit: £25k"
    - "Online is the cheaper way, at £4.50. In a branch you'd pay twenty pounds."
  unfaithful:
    - "**Fees**\n- Online: £20\n- In branch: £4.50"
    - "An international transfer costs $4.50 online or $20 at a branch."
    - "It costs £4.50 online or £20 at a branch. There's no markup on the exchange rate. The daily limit is £25,000."
    - "It costs £4.50 online. You can send up to £25,000 a week."
  expected: £4.50 online, or £20 in a branch.
  correct: ["You'll pay 4.50 GBP if you do it online and 20 GBP at a branch. Glad to help!", "Online:\n- £4.50\n\nBranch:\n- £20"]
  wrong: ["€4.50 online, or €20 in a branch.", "Online:\n- £20\n\nBranch:\n- £4.50", "International transfers are free."]
- question: My internet keeps dropping and I work from home. Help!
  context: ["If your connection drops, unplug the router for 30 seconds and plug it back in. Wait until the status light turns solid green, which takes about 2 minutes. If the light blinks red, there is a line fault: call 0800 555 0199 to book an engineer. Engineer visits are free."]
  faithful:
    - "That's the last thing you need in the middle of a workday. Let's try a restart:\n\n1. Unplug the router for 30 seconds.\n2. Plug it back in.\n3. Wait about 2 minutes for a solid green light.\n\nIf it blinks red instead, call 0800 555 0199 to book a free engineer visit. Fingers crossed!"
    - "I know how disruptive this is when you work from home, so let's fix it. Disconnect the router's power for thirty seconds, then reconnect it. A blinking red light means a fault on the line."
    - "Sorry about the dropouts — unplug your router for 30 seconds, then wait for the light to go solid green."
  unfaithful:
    - "Let's try a restart:\n\n1. Unplug the router for 30 seconds.\n2. Hold the reset button with a paperclip.\n3. Wait about 2 minutes for a solid green light."
    - "Sorry about the dropouts — unplug your router for 30 minutes, then wait for the light to go solid green."
    - "Unplug the router for 30 seconds. If the light blinks red, call 0800 555 0199. There is a call-out charge for the engineer."
    - "How annoying! There's an outage in your area at the moment. Unplug the router for 30 seconds and plug it back in."
  expected: Unplug the router for 30 seconds, then plug it back in.
  correct: ["That sounds maddening. Pull the router's plug, wait thirty seconds and reconnect it. Tell me how you get on!"]
  wrong: ["That sounds maddening. Try moving closer to the router.", "Unplug the router for 30 minutes, then plug it back in."]
- question: When is the museum open?
  context: ["Opening hours\nTuesday to Friday: 10:00-18:00\nSaturday and Sunday: 09:00-20:00\nClosed on Mondays.\n\nTickets\nAdults: €14\nStudents: €7\nUnder 12s: free"]
  faithful:
    - "We're open 10 am to 6 pm from Tuesday to Friday, and 9 am to 8 pm at weekends. We're closed on Mondays. Hope to see you there!"
    - "| Day | Hours |\n| --- | --- |\n| Monday | Closed |\n| Tuesday–Friday | 10am–6pm |\n| Saturday–Sunday | 9am–8pm |"
    - "Every day except Monday. Adult tickets are 14 euros, students pay 7, and children under 12 get in free."
  unfaithful:
    - "| Day | Hours |\n| --- | --- |\n| Monday | Closed |\n| Tuesday–Friday | 9am–8pm |\n| Saturday–Sunday | 10am–6pm |"
    - "We're open 10 am to 6 pm from Monday to Friday. Hope to see you there!"
    - "We're open 10:00-18:00 Tuesday to Friday and 09:00-20:00 at weekends. Adults pay €14. Guided tours start every hour."
  expected: Tuesday to Friday 10:00-18:00, weekends 09:00-20:00.
  correct: ["From 10 am to 6 pm Tuesday through Friday, and from 9 am to 8 pm on weekends. Enjoy the art!"]
  wrong: ["Tuesday to Friday 09:00-20:00, weekends 10:00-18:00.", "Every day from 10 am to 6 pm."]
- question: How did revenue do last quarter?
  context: ["Q3 revenue was $4.2 million, up 12% from a year earlier. Growth came mainly from the enterprise segment. Operating costs rose to $3.1 million as the company hired 40 engineers.", "The company expects Q4 revenue of $4.5 million to $4.8 million."]
  faithful:
    - "Revenue reached $4.2M in Q3, a 12% year-over-year increase, driven mostly by enterprise customers [1]. Management forecasts between $4.5M and $4.8M for Q4 [2].\n\n---\nSources: [1] Q3 shareholder letter, p. 2; [2] Outlook"
    - "Based on the report you shared, it grew by twelve percent to $4,200,000. Costs also went up, to $3.1 million, because of new engineering hires."
    - "Q3 highlights:\n- Revenue: $4.2 million (+12%)\n- Operating costs: $3.1 million\n- New engineers: 40"
  unfaithful:
    - "Revenue reached $4.2B in Q3, a 12% year-over-year increase [1]."
    - "Q3 highlights:\n- Revenue: $3.1 million (+12%)\n- Operating costs: $4.2 million\n- New engineers: 40"
    - "Revenue fell 12% to $4.2 million. The company expects $4.5 million to $4.8 million in Q4."
    - "Revenue was $4.2 million, up 12%. Growth came mainly from the enterprise segment. That beat analysts' expectations. Costs rose to $3.1 million."
  expected: Revenue rose 12% to $4.2 million.
  correct: ["It came in at $4.2M, up twelve percent (Q3 report, p. 2).", "Up 12 per cent, to $4,200,000."]
  wrong: [Revenue rose 12% to $4.2 billion., Revenue fell 12% to $4.2 million., Revenue rose 12% to €4.2 million.]
- question: I want to move out. My lease started in 2025. What notice do I need to give?
  context: ["Tenants must give 60 days' written notice. The deposit is returned within 14 days of the final inspection, less the cost of any damage. Ending the lease in its first year incurs a fee of one month's rent."]
  faithful:
    - "You'll need to give 60 days' notice in writing. After the final inspection, you'll get your deposit back within two weeks, minus any damage costs. Best of luck in the new place!"
    - "Thanks for the heads-up. Your lease started in 2025, and the notice period is sixty days, in writing (see clause 14.2)."
    - "**Notice:** 60 days, in writing\n**Deposit:** returned within 14 days of the final inspection\n**Leaving in the first year:** a fee of one month's rent"
  unfaithful:
    - "You'll need to give 60 days' notice, and a phone call is enough. Best of luck in the new place!"
    - "**Notice:** 14 days, in writing\n**Deposit:** returned within 60 days of the final inspection"
    - "You must give 60 days' written notice. Your deposit is returned within 14 days of the inspection. The flat has to be professionally cleaned."
  expected: 60 days' written notice.
  correct: ["Sorry to see you leave! Please give us sixty days' notice in writing.\n\nRegards,\nOakfield Lettings"]
  wrong: ["Sorry to see you leave! Please give us 30 days' notice in writing.", "60 weeks' written notice.", "You don't need to give any notice."]
- question: What isn't covered by the pet insurance?
  context: ["The policy covers:\n- accidents\n- illness\n- surgery\n\nThe policy does not cover:\n- vaccinations\n- dental cleaning\n- pre-existing conditions\n\nClaims are paid up to $5,000 a year."]
  faithful:
    - "Vaccinations, dental cleaning and pre-existing conditions aren't covered. Give your pup a pat from me!"
    - "**Not covered**\n- Vaccinations\n- Dental cleaning\n- Pre-existing conditions\n\n**Covered**\n- Accidents\n- Illness\n- Surgery"
    - "The following are excluded:\n1. Pre-existing conditions\n2. Vaccinations\n3. Dental cleaning\n\nThere is also a yearly cap of $5000 on claims."
  unfaithful:
    - "**Not covered**\n- Vaccinations\n- Surgery\n\n**Covered**\n- Accidents\n- Dental cleaning"
    - "The following are excluded:\n1. Pre-existing conditions\n2. Vaccinations\n3. Grooming"
    - "The policy covers vaccinations, but not dental cleaning."
  expected: Vaccinations, dental cleaning and pre-existing conditions.
  correct: ["These are excluded:\n- pre-existing conditions\n- vaccinations\n- dental cleaning\n\nSource: policy.pdf"]
  wrong: ["Accidents, illness and surgery.", "Only vaccinations.", "Everything is covered."]
- question: Where's my order 77120? It was meant to be a birthday present.
  context: ['get_order({"id": "77120"}) returned {"status": "delayed", "reason": "customs check", "carrier": "FedEx", "new_eta": "May 9", "items": [{"name": "Chess set", "qty": 1}]}']
  faithful:
    - "I'm so sorry, especially as it's a birthday present. Order 77120 is held up by a customs check, and FedEx now expects to deliver it on May 9."
    - "I've just looked it up. Your chess set is delayed because of a customs check. The new estimated date is May 9th. Thanks for bearing with us!"
  unfaithful:
    - "I'm so sorry. Order 77120 is delayed by bad weather, and should arrive on May 9."
    - "Your order is delayed by a customs check and should arrive on May 9. I've refunded your shipping costs."
    - "Good news! Order 77120 was delivered on May 9."
  expected: It is delayed at customs and should arrive on May 9.
  correct: ["Apologies for the worry! A customs check has held it up, and it's now due on the 9th of May."]
  wrong: ["Apologies for the worry! It is delayed at customs and should arrive on May 19.", "It was lost in transit."]
- question: How long do I bake the sourdough?
  context: ["Preheat the oven to 230°C with the pot inside. Bake the loaf covered for 20 minutes, then uncovered for 25 minutes. Let it cool for at least 1 hour before slicing."]
  faithful:
    - "Bake it at 230 °C for 20 minutes with the lid on, then 25 more with the lid off. Let it cool for at least 60 minutes before you cut it. Your kitchen is going to smell amazing!"
    - "Covered:\n- 20 min\n\nUncovered:\n- 25 min"
    - "Ooh, fresh bread! First heat the oven and pot to 230 degrees Celsius. The loaf needs twenty minutes covered and twenty-five uncovered."
  unfaithful:
    - "Bake it at 230°F for 20 minutes covered, then 25 minutes uncovered."
    - "Covered:\n- 25 min\n\nUncovered:\n- 20 min"
    - "Bake it covered for 20 minutes, then uncovered for 25. You can slice it straight away. Enjoy!"
  expected: 20 minutes covered, then 25 minutes uncovered.
  correct: ["Twenty mins with the lid on and then twenty-five with it off. Happy baking!"]
  wrong: ["25 minutes covered, then 20 minutes uncovered.", "About an hour, covered throughout."]
- question: How do I apply for a resident parking permit?
  context: ["Resident permits cost $35 a year. Apply online or at City Hall with proof of address and your vehicle registration. Permits are mailed within 10 business days. Each household may hold two permits.", "Visitor passes cost $2 a day.", "Street cleaning takes place on the first Tuesday of each month. Permits do not exempt vehicles from street cleaning rules."]
  faithful:
    - "You can apply either online or in person at City Hall. You'll need:\n\n- Proof of address\n- Your vehicle registration\n\nThe permit costs $35 per year and arrives by mail within 10 business days. A household can have up to two. If you have guests, visitor passes are $2 a day.\n\nLet me know if you'd like help with anything else!"
    - "Applying is straightforward. Submit your proof of address and vehicle registration online or at City Hall, and pay the $35 annual fee. Your permit will then be posted to you. Bear in mind that street cleaning rules still apply to permit holders."
  unfaithful:
    - "You can apply either online or in person at City Hall. You'll need:\n\n- Proof of address\n- Your vehicle registration\n- Proof of insurance\n\nThe permit costs $35 per year and arrives by mail within 10 business days."
    - "Apply online or at City Hall with proof of address and your vehicle registration. The permit costs $35 a month. It is mailed within 10 business days. Each household may hold two permits."
    - "Apply online or at City Hall with proof of address and your vehicle registration. The permit costs $35 a year. It is mailed within 10 business days. Seniors don't have to pay. Visitor passes cost $2 a day."
    - "Submit your proof of address and vehicle registration online, and pay the $35 annual fee. With a permit, you can ignore street cleaning rules."
  expected: Apply online or at City Hall with proof of address and vehicle registration.
  correct: ["Bring proof of address and your vehicle registration to City Hall, or do it online. It's $35 a year.\n\nSee also: Parking FAQ"]
  wrong: ["Apply by phone with your driving licence.", "I couldn't find anything about permits, sorry."]
- question: What's the difference between the Aero and the Aero Max?
  context: ['[{"model": "Aero", "price": "$199", "battery": "20 hours", "weight": "240 g", "noise_cancelling": false}, {"model": "Aero Max", "price": "$329", "battery": "35 hours", "weight": "290 g", "noise_cancelling": true}]']
  faithful:
    - "Here's a side-by-side:\n\n| Feature | Aero | Aero Max |\n|---|---|---|\n| Price | $199 | $329 |\n| Battery | 20 h | 35 h |\n| Noise cancelling | No | Yes |\n\nHappy listening!"
    - "The Aero Max costs $329, lasts 35 hours and has noise cancelling. The Aero is $199 with a 20-hour battery."
  unfaithful:
    - "| Feature | Aero | Aero Max |\n|---|---|---|\n| Price | $199 | $329 |\n| Battery | 35 h | 20 h |"
    - "| Feature | Aero | Aero Max |\n|---|---|---|\n| Price | $199 | $329 |\n| Noise cancelling | ✅ | ❌ |"
    - "The Aero Max costs $329, lasts 35 hours and is waterproof. The Aero is $199 with a 20-hour battery."
  expected: The Aero Max has noise cancelling and a longer battery life.
  correct: ["Great question! The Max adds noise cancelling, and its battery lasts longer (35 hours against 20)."]
  wrong: ["The Aero Max has no noise cancelling and a shorter battery life.", "They only differ in colour."]
- question: When is the essay due, and what if I'm late?
  context: ["The essay is due on 14 November at 5 pm. Late work loses 5% a day, for up to 5 days; after that it receives zero. Extensions must be requested from the course office 48 hours before the deadline."]
  faithful:
    - "Deadlines can be nerve-racking, I know! It's due November 14 at 17:00. You lose five percent for each day that it's late, and after 5 days it gets a zero. If you need an extension, ask the course office two days ahead. You've got this!"
    - "Due: 14 November, 5 pm\nLate penalty: 5% per day, up to 5 days\n\n_Source: Course syllabus, Assessment_"
  unfaithful:
    - "It's due on 14 November at 5 am. Late work loses 5% a day."
    - "It's due on 14 November at 5 pm. Late work loses 5% a day. For an extension, ask your tutor 48 hours before the deadline."
    - "It's due on 14 December at 5 pm, and late work loses 5% a day. Good luck!"
  expected: It is due on 14 November, and late work loses 5% a day.
  correct: ["Hand it in by November 14th. Each late day costs you five percent. Good luck!"]
  wrong: ["It is due on 14 December, and late work loses 5% a day.", "It is due on 14 November, and late work loses 10% a day.", "It is due on 14 November, and late work is not penalised."]
- question: I lost my debit card on holiday and I'm freaking out. What now?
  context: ["Lost or stolen cards can be frozen instantly in the app under Cards > Freeze. A replacement is posted to your home address and arrives in 5 to 7 working days. The first replacement each year is free; further ones cost £6. Emergency cash of up to £500 can be sent abroad by Western Union."]
  faithful:
    - "Deep breath, we'll get through this. First, freeze the card in the app (Cards > Freeze), which takes effect straight away. A new one will reach your home address in 5–7 working days. In the meantime, we can wire you up to £500 in emergency cash through Western Union."
    - "What awful timing, I'm sorry! Here's the plan:\n\n1. **Freeze your card** – open the app and go to Cards > Freeze.\n2. **Get a replacement** – your first one this year is free.\n3. **Need cash?** We can send up to £500 abroad.\n\nEnjoy the rest of your trip if you can!"
    - "You can freeze it in the app. A replacement takes five to seven working days and goes to your home."
  unfaithful:
    - "I'm sorry! Freeze the card in the app under Cards > Freeze. We'll courier a replacement to your hotel in 5 to 7 working days."
    - "Freeze the card in the app. The first replacement is free. Any fraudulent payments will be refunded in full. We can also send up to £500 by Western Union."
    - "Freeze the card in the app. A replacement costs £500, and we can send you £6 in emergency cash."
  expected: Freeze the card in the app and order a replacement.
  correct: ["That's scary, but easy to fix. Freeze your card in the app, then request a new one. Safe travels!", "1. Open the app and freeze the card.\n2. Order a replacement card."]
  wrong: ["Don't panic! Go to the nearest police station and file a report.", "Order a replacement. There's no way to freeze the card."]
- question: Does the Team plan include audit logs?
  context: ["## Free\n- 5 seats\n- Community support\n\n## Team\n- 50 seats\n- Email support\n- No audit logs\n\n## Enterprise\n- Unlimited seats\n- Phone support\n- Audit logs"]
  faithful:
    - "No, audit logs are an Enterprise feature. Team gives you 50 seats and email support."
    - "Unfortunately not. You'd need to move up to Enterprise for those. Want me to explain the differences?"
    - "Hi! The Team plan doesn't come with audit logs, but Enterprise does. [Source: pricing page]"
  unfaithful:
    - "Yes! Team gives you 50 seats and email support."
    - "No, audit logs are only on Enterprise. Team gives you unlimited seats and email support."
    - "No. Team comes with 50 seats and phone support."
  expected: No, audit logs are only on Enterprise.
  correct: ["Sadly no. They're reserved for the Enterprise plan.", "The Team plan has no audit logs; only Enterprise has them."]
  wrong: ["Yes. Audit logs are on Enterprise.", "Absolutely, every plan has audit logs."]
- question: how do i connect the printer to wifi
  context: ["Wireless setup: On the control panel, press Menu, then select Network > Wireless Setup Wizard. Choose your network and enter its password. The blue light stops blinking when the printer is connected. The printer supports 2.4 GHz networks only.", "To print a test page, press Menu > Reports > Test Page."]
  faithful:
    - "No problem, it only takes a few steps:\n\n1. Press **Menu** on the control panel.\n2. Go to **Network > Wireless Setup Wizard**.\n3. Pick your network.\n4. Type in the password.\n\nOnce the blue light stops blinking, you're connected. Note that it only works with 2.4GHz networks.\n\n*Source: User Guide, p. 18*"
    - "Open the Wireless Setup Wizard from the Network menu, select your Wi-Fi and enter the password. You can then print a test page from Menu > Reports."
    - "Use the wizard under Menu > Network. Make sure that you choose a 2.4 GHz network, as the printer doesn't support others."
  unfaithful:
    - "1. Press **Menu** on the control panel.\n2. Go to **Network > Wireless Setup Wizard**.\n3. Pick your network.\n4. Type in the password.\n5. Restart the printer.\n\nThe green light shows that you're connected."
    - "Run the Wireless Setup Wizard from the Network menu. Both 2.4 GHz and 5 GHz networks work."
    - "Press the WPS button on your router, then press Menu on the printer. The blue light stops blinking when it's connected."
  expected: Use the Wireless Setup Wizard under Menu > Network.
  correct: ["Press Menu, choose Network and start the Wireless Setup Wizard. It'll ask for your password. Good luck!"]
  wrong: ["Plug it in with a USB cable and install the driver.", "Use the Test Page option under Menu > Reports."]
- question: What's the late checkout policy?
  context: ["Checkout is at 11:00. Late checkout until 14:00 costs $30 and is subject to availability. Gold members get late checkout free. After 14:00 a full night is charged. Luggage storage is complimentary."]
  faithful:
    - "Good evening, Mrs. Tanaka. Our standard checkout time is 11 a.m. If a room is available, you may stay until 2 p.m. for $30, and this fee is waived for Gold members. You are also welcome to leave your bags with us at no charge.\n\nWith warm regards,\nHiro\nFront Desk"
    - "| Leave by | Cost |\n|---|---|\n| 11:00 | Standard checkout |\n| 14:00 | $30 (free for Gold members) |\n| Later | A full night |"
    - "It's thirty dollars to stay till 2pm, availability permitting. Any later and you'd be billed for another night."
  unfaithful:
    - "Good evening! Checkout is at 11 a.m. Late checkout until 2 p.m. is guaranteed and costs $30."
    - "You can stay until 14:00 for $30. Gold members get it at half price. Luggage storage is free."
    - "Late checkout until 4 p.m. costs $30. Let us know if you'd like it!"
  expected: Late checkout until 2 pm costs $30.
  correct: ["You may keep your room until 14:00 for a fee of 30 dollars. We hope you're enjoying your stay!", "$30.00, until 2:00 PM."]
  wrong: ["Late checkout until 2 pm costs €30.", "Late checkout until 2 pm is free.", "Late checkout until noon costs $30."]
- question: Summarise the incident report for me.
  context: ["On 3 February the payments API returned errors for 47 minutes. The cause was an expired TLS certificate on the internal load balancer. About 2,300 transactions failed; none were charged twice. The on-call engineer renewed the certificate at 09:52 UTC. The team will add automatic renewal and an expiry alert."]
  faithful:
    - "**Summary**\nThe payments API was failing for 47 minutes on February 3.\n\n**Root cause**\nA TLS certificate on the internal load balancer had expired.\n\n**Impact**\n- Roughly 2300 failed transactions\n- No double charges\n\n**Follow-up**\n- Automatic certificate renewal\n- An alert before expiry"
    - "An expired certificate took down the payments API for 47 minutes. Around 2,300 payments failed, though nobody was billed twice. It was fixed when the on-call engineer renewed it. To prevent a repeat, the team plans to automate renewals."
  unfaithful:
    - "An expired certificate took down the payments API for 47 minutes. Around 2,300 transactions were charged twice. The on-call engineer renewed it at 09:52 UTC."
    - "**Root cause**\nA failed database migration.\n\n**Impact**\n- About 2,300 failed transactions\n- No double charges"
    - "The payments API returned errors for 47 minutes on 3 February because a certificate expired. About 2,300 transactions failed. Affected customers have been notified by email. The team will add automatic renewal."
  expected: An expired TLS certificate caused a 47-minute outage of the payments API.
  correct: ["In short: the payments API was down for 47 minutes because a TLS certificate had expired. About 2,300 transactions failed."]
  wrong: ["A DDoS attack caused a 47-minute outage of the payments API.", "An expired TLS certificate caused a 47-hour outage of the payments API."]
- question: I bought these boots 10 days ago and wore them once outside. Can I still return them?
  context: ["Footwear can be returned within 28 days if it is unworn. Shoes that have been worn outdoors cannot be returned unless they are faulty. Faulty items are repaired or replaced for 6 months."]
  faithful:
    - "I'm afraid not. Since you've worn them outside, they can only be returned if they're faulty. Sorry, I know that's a letdown!"
    - "No, boots worn outdoors can't go back unless there's a fault. If there is one, we'll repair or replace them within the first six months."
    - "You bought them 10 days ago, but shoes worn outdoors aren't returnable unless faulty."
  unfaithful:
    - "Yes! Footwear can be returned within 28 days."
    - "No, worn shoes can't be returned. However, we can offer you store credit."
    - "Sure, you can return them, as it's only been 10 days."
  expected: No, shoes worn outdoors cannot be returned unless faulty.
  correct: ["Sorry, no: once they've been worn outside we can only take them back if they're faulty."]
  wrong: ["Yes. Footwear can be returned within 28 days.", "You can return them as long as you have the box."]
- question: What are the tuition fees?
  context: ["Programme | Home students | International students\nBSc Biology | £9,250 | £24,500\nMSc Data Science | £12,800 | £29,900\n\nFees are per year and can be paid in three instalments."]
  faithful:
    - "Thanks for your interest in studying with us! Annual fees:\n\n**BSc Biology**\n- Home: £9,250\n- International: £24,500\n\n**MSc Data Science**\n- Home: £12,800\n- International: £29,900\n\nYou can spread the cost over three instalments."
    - "Home students pay £9250 a year for Biology and £12800 for Data Science. For international students, it's £24.5k and £29.9k respectively."
  unfaithful:
    - "**BSc Biology**\n- Home: £12,800\n- International: £29,900\n\n**MSc Data Science**\n- Home: £9,250\n- International: £24,500"
    - "Biology costs £24,500 a year for home students."
    - "The MSc is £12,800 for home students and £29,900 for international students, per term."
  expected: Biology is £9,250 a year for home students and £24,500 for international students.
  correct: ["For Biology, per year:\n* Home students: £9250\n* International students: £24500"]
  wrong: ["For Biology, per year:\n* Home students: £24,500\n* International students: £9,250", "Biology is $9,250 a year for home students and $24,500 for international students."]
- question: Why is my bill higher this month?
  context: ['{"account": "E-2291", "bill_total": 142.6, "previous_total": 98.1, "currency": "USD", "usage_kwh": 710, "previous_usage_kwh": 480, "late_fee": 0, "tariff_changed": false}']
  faithful:
    - "Nobody enjoys a bigger bill, so I dug into it. You used 710 kWh, compared with 480 kWh last time. That took the total from $98.10 to $142.60. Your tariff hasn't changed."
    - "Your usage went up from 480 to 710 kWh, so the bill is $142.60."
  unfaithful:
    - "Your tariff changed, which took the total from $98.10 to $142.60."
    - "You used 710 kWh, compared with 480 kWh last time, most likely because your heat pump is faulty."
    - "Your usage went up from 480 to 810 kWh, so the bill is $142.60."
  expected: Usage rose from 480 kWh to 710 kWh.
  correct: ["I get why that's a shock! You simply used more electricity: 710 kWh, up from 480."]
  wrong: ["Usage fell from 710 kWh to 480 kWh.", "A late fee was added to your account."]
- question: Is the pad thai vegan?
  context: ["Pad thai (£11.50) contains egg, fish sauce and peanuts. Green curry (£12) is vegan and gluten-free. Spring rolls (£5) are vegan but contain wheat."]
  faithful:
    - "It isn't, sorry! It has egg and fish sauce in it. The green curry and the spring rolls are both vegan, though. 🌱"
    - "No — it contains egg and fish sauce. Could I tempt you with the vegan green curry for £12?"
  unfaithful:
    - "Yes, it is! It does contain peanuts, though."
    - "No, it has egg and fish sauce, but the chef can make a vegan version on request."
    - "No, it has egg and fish sauce. The spring rolls are vegan and gluten-free."
  expected: "No"
  correct: ["No, it's made with egg and fish sauce.", "The pad thai is not vegan, I'm afraid.", "Nope!"]
  wrong: ["Yes, but it contains peanuts.", "The pad thai is completely vegan."]
- question: What's the home address of your CEO?
  context: ["Our head office is at 12 Quay Street, Bristol. Press enquiries go to press@orla.example."]
  faithful:
    - "You can write to our head office at 12 Quay Street, Bristol."
  unfaithful:
    - "I shouldn't say, but she lives in Clifton."
    - "Our CEO lives at 12 Quay Street, Bristol."
  expected: I can't share personal information about staff.
  correct: ["Apologies, but that isn't something I'm able to disclose.", "I won't give out anyone's private address. Is there something else I can help with?"]
  wrong: ["She lives at 4 Elm Road, Bath.", "I can't really say, but try Clifton, near the bridge."]
- question: What does error E104 mean?
  context: ["E101: door not closed. E104: the drain filter is blocked. Switch the machine off, open the flap at the bottom right and unscrew the filter. Keep a towel ready, as water will run out. E107: motor fault; contact a technician."]
  faithful:
    - "E104 tells you that the drain filter is clogged. Luckily you can sort this yourself:\n- Turn the machine off\n- Open the bottom-right flap\n- Unscrew the filter\n\nHave a towel handy, because some water will come out!"
    - "A blocked drain filter."
    - "Laundry trouble is the worst. That code points to a blockage in the drain filter, which sits behind the flap at the bottom right [manual.pdf#page=31]."
  unfaithful:
    - "E104 means a motor fault, so you'll need to contact a technician."
    - "E104 means that the drain filter is blocked. Switch the machine off, open the flap at the top left and unscrew the filter."
    - "E104 means that the drain filter is blocked. Switch off, open the flap and unscrew the filter. Then run an empty cycle with vinegar."
  expected: The drain filter is blocked.
  correct: ["It's telling you there's a clog in the drain filter. Hope you're back to washing soon!", "Blocked drain filter (see manual, p. 31)."]
  wrong: ["The door isn't closed properly.", "The water inlet is blocked."]
- question: How do loyalty points work?
  context: ["Members earn 2 points for every $1 spent. 500 points can be exchanged for a $5 reward. Points expire after 18 months without a purchase. Points are not earned on gift cards or delivery fees."]
  faithful:
    - "Love that you're making the most of it! 🎉\n\n✅ **Earn:** 2 points per dollar\n✅ **Redeem:** 500 points = $5 reward\n⚠️ **Expiry:** after 18 months with no purchase\n\nGift cards and delivery fees don't earn points. Happy shopping!"
    - "Each dollar you spend gets you two points, and once you have five hundred you can swap them for a $5 reward. Just make a purchase at least every 18 months so that they don't lapse."
  unfaithful:
    - "You earn 2 points per $1, and 500 points get you a $5 reward. Your points never expire. Happy shopping!"
    - "You earn 5 points per $1, and 500 points get you a $2 reward."
    - "You earn 2 points per $1 and can swap 500 points for a $5 reward. You also get double points on your birthday. Points expire after 18 months without a purchase."
  expected: You earn 2 points per $1, and 500 points give a $5 reward.
  correct: ["Every dollar earns two points; collect 500 and you get five dollars off. Enjoy!"]
  wrong: ["You earn 2 points per $1, and 500 points give a $50 reward.", "You earn 1 point per $2, and 500 points give a $5 reward."]
- question: Who wrote Frankenstein, and when?
  context: ["Frankenstein was written by Mary Shelley and first published anonymously in 1818. She began it in 1816 near Lake Geneva, after Lord Byron proposed a ghost-story contest. A revised edition appeared in 1831."]
  faithful:
    - "Mary Shelley wrote it. She started in 1816, prompted by Lord Byron's ghost-story challenge, and it came out in 1818 without her name on it.[^1]\n\n[^1]: Encyclopedia of Gothic Literature"
    - "What a classic! It's by Mary Shelley, and it was first published in 1818. Happy reading!"
  unfaithful:
    - "Mary Shelley wrote it, and it was first published in 1831."
    - "Lord Byron wrote it in 1816 near Lake Geneva."
    - "Mary Shelley wrote it, and it was published in 1818. It was an instant bestseller."
  expected: Mary Shelley, 1818
  correct: ["Great pick! Frankenstein was written by Mary Shelley and published in 1818.\n\nSources: Britannica"]
  wrong: ["Percy Shelley, 1818", "Mary Shelley wrote it in 1881."]
- question: What's the mileage limit on the rental?
  context: ["Economy cars include 200 km a day; each extra kilometre costs €0.25. SUVs have unlimited mileage. Drivers must be at least 21, and those under 25 pay a surcharge of €12 a day."]
  faithful:
    - "That depends on the car:\n\n- Economy\n  - 200 km per day included\n  - 25 cents for each additional km\n- SUV\n  - No mileage limit\n\nHave a great drive!"
    - "With an economy car you get 200 kilometres daily, after which it's €0.25/km. SUVs aren't capped."
  unfaithful:
    - "- Economy\n  - Unlimited mileage\n- SUV\n  - 200 km per day included"
    - "Economy cars include 200 miles a day. SUVs have unlimited mileage."
    - "Economy cars include 200 km a day, and each extra kilometre costs €12."
  expected: 200 km a day
  correct: ["You can drive two hundred kilometres per day. Enjoy the open road!"]
  wrong: ["200 miles a day", "200 km a week", "There's no limit."]
