"""A small normalised shop, with namesakes, two dates to an order, and a list column."""

from bots import bot_with, execute

_STATEMENTS = (
    "CREATE TABLE members (id INT PRIMARY KEY, name TEXT, city TEXT, joined DATE)",
    "INSERT INTO members VALUES (1, 'Ann Lee', 'Oslo', '2018-01-01'),"
    " (2, 'Ann Lee', 'Rome', '2019-01-01'), (3, 'Bo Ek', 'Oslo', '2018-05-05')",
    "CREATE TABLE products (id INT PRIMARY KEY, name TEXT, price INT, tags TEXT)",
    "INSERT INTO products VALUES (1, 'Tent', 120, 'camp;sale'), (2, 'Lamp', 13, 'camp'),"
    " (3, 'Boots', 90, 'hike;Sale;camp'), (4, 'Yesterday', 5, NULL)",
    "CREATE TABLE orders (id INT PRIMARY KEY, member_id INT REFERENCES members (id),"
    " placed DATE, shipped DATE, status TEXT, total INT)",
    "INSERT INTO orders VALUES (101, 1, '2019-03-01', '2019-03-04', 'delivered', 120),"
    " (102, 1, '2021-06-01', NULL, 'lost', 26),"
    " (103, 1, '2019-12-30', '2020-01-02', 'delivered', 5),"
    " (104, 2, '2022-02-02', NULL, 'open', 900), (105, 3, '2019-07-07', NULL, 'open', 13),"
    " (106, 3, '2019-07-07', NULL, 'lost', 90)",
    "CREATE TABLE order_lines (id INT PRIMARY KEY, order_id INT REFERENCES orders (id),"
    " product_id INT REFERENCES products (id), quantity INT)",
    "INSERT INTO order_lines VALUES (1, 101, 1, 1), (2, 102, 2, 2), (3, 103, 4, 1),"
    " (4, 104, 3, 10), (5, 105, 2, 1), (6, 106, 3, 1)",
)


def club(*rules, url="sqlite:///club.db", member=None):
    """A bot whose rules are named a, b and so on. Orders are owned if a `member` is signed in."""
    execute(url, *_STATEMENTS)
    hints = "tables: {orders: {owner: {member_id: me}}}\n" if member else ""
    named = zip("abc", rules, strict=False)
    listed = "".join(f"  - {{response: {name}, {keys}}}\n" for name, keys in named)
    return bot_with(f"{hints}rules:\n{listed}", db=url).set_slot("me", member)


def said(bot, text, response="a", **entities):
    reply = bot.say(text, response, **entities)
    assert reply["nlg"]["source"] == "plain"
    return reply["text"]
