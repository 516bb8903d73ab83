"""A model-written contract, as (title, text)."""

CLAUSES = [
    ("Parties", "This Agreement is between Quarry Tools Ltd (the Supplier) and Fenwick Stores plc (the Buyer)."),
    ("Term", "This Agreement starts on 1 March 2024 and shall continue in force for 36 months."),
    ("Renewal", "It then renews automatically for further periods of one year, unless a party objects in writing."),
    ("Orders", "The Buyer shall place orders by e-mail. The Supplier must confirm each order within 48 hours."),
    ("Delivery", "The Supplier will deliver to the Buyer's depot within 14 days. Risk passes on unloading."),
    ("Payment", "The Buyer shall pay each invoice within 45 days. Overdue sums bear interest at 4% a year."),
    ("Warranty", "The Supplier warrants that the Goods will be free from defects for 18 months after delivery."),
    (
        "Leaving",
        "Subject to clause 9, either party may terminate this Agreement for any reason on 90 days written notice.",
    ),
    ("Open orders", "Orders that were confirmed before a notice was given must still be filled and paid for."),
    ("Liability", "Neither party's total liability under this Agreement shall exceed £250,000."),
    ("Transfer", "Neither party may assign this Agreement without the other's prior written consent."),
    ("Secrets", "Each party shall keep the other's prices and plans confidential, except as the law requires."),
    ("Law", "This Agreement is governed by the laws of Scotland."),
    ("Definitions", '"Goods" means the hand tools in the catalogue that the Supplier last issued.'),
]
