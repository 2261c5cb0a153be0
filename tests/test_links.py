"""Rules that follow links, in a database's own tables and in loaded files."""

from pathlib import Path

import pytest
from bots import bot_with, execute

from nlg_plugin import NlgError

TABLES = {
    "customers": ("id INT, name TEXT, email TEXT", "1,Ann,a@x.com;2,Bob,b@x.com"),
    "makers": ("id INT, name TEXT, country TEXT", "1,Acme,Norway;2,Bolt,Japan;3,Idle,Japan"),
    "products": (
        "id INT, name TEXT, price REAL, maker_id INT>makers",
        "1,Tofu,2.5,2;2,Chai,18,1;3,Ikura,31,2;4,Orphan,1,",
    ),
    "orders": ("id INT, customer_id INT>customers, total REAL", "11,1,100;12,1,50;13,2,7"),
    "order_lines": (
        "id INT, order_id INT>orders, product_id INT>products, quantity INT",
        "1,11,1,12;2,11,3,10;3,11,1,12;4,12,2,1;5,13,1,99",
    ),
    "staff": ("id INT, name TEXT, manager_id INT>staff", "1,Eve,;2,Fay,1;3,Gus,1"),
    "gifts": (
        "id INT, note TEXT, sender_id INT>customers, recipient_id INT>customers",
        "1,Cheers,1,2",
    ),
}
OWNED = {"orders": "owner: {customer_id: me}"}


@pytest.fixture(params=["existing", "loaded"])
def shop(request, cli, write, database):
    """Builds a bot from the keys of its rules, which are named a, b and so on."""
    referring = {}
    for table, (columns, rows) in TABLES.items():
        parts = [column.replace(">", " ").split() for column in columns.split(", ")]
        if request.param == "loaded":
            text = ",".join(part[0] for part in parts) + "\n" + rows.replace(";", "\n")
            cli("kb", "load", write(f"{table}.csv", text), "--db", database)
            referring[table] = [f"{p[0]}: {{refers_to: {p[2]}.id}}" for p in parts if p[2:]]
            continue
        declared = (
            f"{p[0]} {p[1]}" + "".join(f" REFERENCES {t} (id)" for t in p[2:]) for p in parts
        )
        values = ", ".join(
            str(tuple(row.split(","))).replace("''", "NULL") for row in rows.split(";")
        )
        execute(
            database,
            f"CREATE TABLE {table} ({', '.join(declared)}, PRIMARY KEY (id))",
            f"INSERT INTO {table} VALUES {values}",
        )

    def build(*rules, hints=(), use_models=False):
        tables = {t: [f"columns: {{{', '.join(referring.get(t, ()))}}}"] for t in TABLES}
        for table, hint in dict(hints).items():
            tables[table].append(hint)
        text = "tables:\n" + "".join(
            f"  {t}: {{{', '.join(keys)}}}\n" for t, keys in tables.items()
        )
        listed = (
            f"  - {{response: {name}, {keys}}}\n" for name, keys in zip("abcd", rules, strict=False)
        )
        return bot_with(f"{text}rules:\n{''.join(listed)}", db=database, use_models=use_models)

    return build


REPLIES = [
    ("products, where: {name: x}, focus: makers.name", "tofu", "Tofu's maker is Bolt."),
    ("products, where: {name: x}, focus: maker_id", "Tofu", "Tofu's maker is Bolt."),
    ("products, where: {name: x}, focus: maker_id", "Orphan", "I don't know the maker for Orphan."),
    (
        "products, where: {name: x}, focus: makers.country",
        "Chai",
        "Chai's maker country is Norway.",
    ),
    (
        "products, where: {name: x}, focus: name,"
        " text: '{maker_id} is {makers.name}', prefer_text: true",
        "Chai",
        "1 is Acme",
    ),
    (
        "products, where: {maker_id: x}, count: true",
        "bolt",
        "I found 2 products with the maker Bolt.",
    ),
    ("products, where: {maker_id: x}, count: true", "2", "I found 2 products with the maker Bolt."),
    (
        "makers, where: {name: x}, focus: products.name",
        "Bolt",
        "Bolt's products are Tofu and Ikura.",
    ),
    ("makers, where: {name: x}, focus: products.name", "Idle", "I found no products for Idle."),
    (
        "makers, where: {name: x}, focus: products.name",
        "Zed",
        'I couldn\'t find anything with the name "Zed".',
    ),
    (
        "makers, where: {name: x}, focus: orders.id, count: true",
        "Bolt",
        "I found 2 orders for Bolt.",
    ),
    (
        "orders, where: {products.name: x}, count: true",
        "Tofu",
        "I found 2 orders with the product Tofu.",
    ),
    (
        "orders, where: {products.name: {not: x}}, count: true",
        "Tofu",
        "I found 1 order that does not have the product Tofu.",
    ),
    (
        "orders, where: {makers.name: x}, focus: total, aggregate: sum",
        "Bolt",
        "The total of the two orders with the maker Bolt is 107.",
    ),
    (
        "order_lines, where: {products.name: x}, focus: orders.total, aggregate: sum",
        "Tofu",
        "The total of the two orders with the product Tofu is 107.",
    ),
    (
        "order_lines, where: {order_id: x}, focus: [quantity, products.name]",
        "11",
        "Order 11 has 12 Tofu, 10 Ikura and 12 Tofu.",
    ),
    (
        "orders, where: {id: x}, focus: [order_lines.quantity, products.name]",
        "12",
        "Order 12 has 1 Chai.",
    ),
    ("products, where: {maker_id: x}, count: true", ["1", "Bolt"], "I found 3 products"),
    ("products, where: {maker_id: {not: x}}, count: true", ["1", "Idle"], "I found 2 products"),
    ("products, where: {maker_id: {not: {value: Bolt}}}, count: true", None, "I found 1 product "),
    ("products, where: {maker_id: {not: {value: 2}}}, count: true", None, "I found 1 product "),
    (
        "products, where: {maker_id: x}, focus: price, text: 'By {maker_id}', prefer_text: true",
        "Acme",
        "By 1",
    ),
    (
        "products, where: {name: x}, focus: name, sort: -order_lines.quantity, limit: 3",
        ["Tofu", "Ikura"],
        "Tofu (99), Tofu (12) and Ikura (10) ",
    ),
    ("staff, where: {name: x}, focus: staff.name", "Fay", "Fay's manager is Eve."),
    (
        "staff, where: {name: x}, focus: staff(manager_id).name, count: true",
        "Eve",
        "I found 2 staff",
    ),
    (
        "gifts, where: {sender_id.name: x}, focus: recipient_id.name",
        "Ann",
        "The recipient of the gift with the sender Ann is Bob.",
    ),
    (
        "products, count: true, group: makers.name, limit: 1",
        None,
        "Bolt has the most products, with 2.",
    ),
    (
        "products, count: true, group: maker_id, sort: total, limit: 1",
        None,
        "Acme has the fewest products of those with any, with 1.",
    ),
    (
        "makers, count: true, focus: products.name, group: name, sort: total, limit: 1",
        None,
        "Idle has the fewest products, with 0.",
    ),
    (
        "orders, focus: total, aggregate: sum, group: makers.country",
        None,
        "Japan (107) and Norway (50) have the highest total of orders.",
    ),
    (
        "products, focus: name, sort: makers.name, limit: 1",
        None,
        "By maker, the first is Chai (Acme).",
    ),
]


def test_replies(shop):
    replies = [shop(f"table: {keys}").text("/ask", "a", x=value) for keys, value, _ in REPLIES]
    assert [reply[: len(case[2])] for reply, case in zip(replies, REPLIES, strict=True)] == [
        case[2] for case in REPLIES
    ]


def test_it_follows_a_link_to_another_rules_table(shop):
    bot = shop(
        "table: orders, where: {id: order}, focus: total",
        "table: order_lines, where: {order_id: o}, focus: [quantity, products.name], limit: 2",
        "table: products, where: {name: product}, focus: makers.name",
        "more: true",
        hints=OWNED,
    ).set_slot("me", "1")
    bot.say("order 11", "a", order="11", fills=False)
    assert bot.text("what is in it", "b") == "Order 11 has 12 Tofu, 10 Ikura and 1 more item."
    assert bot.text("show more", "d") == "Next: 12 Tofu."
    assert bot.text("who makes it", "c") == "Bolt is the maker of Tofu."


def test_a_button_shows_a_name_and_sends_an_id(shop):
    button = "{title: 'See {maker_id}', payload: '/maker{{\"id\": \"{maker_id}\"}}'}"
    bot = shop(f"table: products, where: {{name: x}}, focus: maker_id, buttons: [{button}]")
    reply = bot.say("/ask", "a", x="Tofu")
    assert reply["text"] == "Tofu's maker is Bolt."
    assert reply["buttons"] == [{"title": "See Bolt", "payload": '/maker{"id": "2"}'}]


THROUGH_AN_OWNER = [
    ("order_lines, where: {order_id: x}, focus: [quantity, products.name]", "13"),
    ("order_lines, focus: quantity, aggregate: max", None),
    ("products, where: {name: x}, focus: order_lines.quantity", "Tofu"),
    ("products, where: {name: x}, focus: order_lines.quantity, aggregate: sum", "Tofu"),
    ("products, where: {order_lines.quantity: {above: x}}, focus: name", "50"),
    ("products, where: {orders.id: {not: x}}, count: true", "13"),
    ("products, where: {name: x}, focus: customers.name", "Tofu"),
    ("customers, where: {name: x}, focus: orders.total", "Bob"),
    ("customers, where: {name: x}, focus: products.name", "Bbo"),
    ("makers, focus: orders.total, aggregate: sum, group: name", None),
    ("orders, focus: total, sort: -total, limit: 5, say: customers.name", None),
]


def test_no_link_gets_around_an_owner(shop, cli, write, database):
    def replies(me):
        bots = ((shop(f"table: {keys}", hints=OWNED), x) for keys, x in THROUGH_AN_OWNER)
        return [bot.set_slot("me", me).say("/ask", "a", x=x) for bot, x in bots]

    assert all("sign in" in reply["text"] for reply in replies(None))
    beside_bobs = replies("1")
    assert beside_bobs[3]["text"] == "The total quantity of your two order lines for Tofu is 24."
    if not Path("orders.csv").exists():
        execute(
            database,
            "DELETE FROM order_lines WHERE order_id = 13",
            "DELETE FROM orders WHERE id = 13",
        )
    else:
        for table in ("orders", "order_lines"):
            text = Path(f"{table}.csv").read_text().rpartition("\n")[0]
            cli("kb", "load", write(f"{table}.csv", text), "--db", database, "--replace")
    assert replies("1") == beside_bobs


def test_an_owner_is_inherited_unless_a_table_says_otherwise(shop):
    owned = {"customers": "owner: {id: me}", "gifts": "owner: {sender_id: me}"}
    bot = shop(
        "table: order_lines, count: true", "table: gifts, focus: recipient_id.name", hints=owned
    )
    assert bot.set_slot("me", "2").text("/ask", "a") == "I found 1 order line."
    assert "Bob" not in str(bot.set_slot("me", "1").say("/ask", "b"))
    public = shop("table: order_lines, count: true", hints=OWNED | {"order_lines": "owner: {}"})
    assert public.text("/ask", "a") == "I found 5 order lines."


def test_an_owner_through_a_link_binds_from_that_links_own_table(shop):
    hints = {"order_lines": "owner: {orders.customer_id: me}"}
    bot = shop("table: orders, focus: order_lines.quantity, aggregate: sum", hints=hints)
    assert "sign in" in bot.text("/ask", "a")
    assert bot.set_slot("me", "1").text("/ask", "a").endswith(" is 35.")


def test_a_condition_on_a_linked_owner_picks_rows(shop):
    bot = shop("table: products, where: {orders.customer_id: {slot: me}}, count: true", hints=OWNED)
    assert bot.set_slot("me", "2").text("/ask", "a") == "I found 1 product."


def test_the_last_reply_is_forgotten_when_another_owner_signs_in(shop):
    bot = shop("table: orders, where: {id: order}, focus: total", hints=OWNED).set_slot("me", "1")
    bot.say("order 12", "a", order="12", fills=False)
    assert "50" in bot.set_slot("me", "1").text("what is its total", "a")
    assert "12" not in bot.set_slot("me", "2").text("what is its total", "a")


def test_another_owners_name_is_like_an_unknown_one(database):
    execute(
        database,
        "CREATE TABLE pets (code TEXT PRIMARY KEY, name TEXT, client INT)",
        "CREATE TABLE visits (id INT PRIMARY KEY, pet TEXT REFERENCES pets)",
        "INSERT INTO pets VALUES ('p1', 'Rex', 1), ('p2', 'Tom', 2), ('p3', 'p1', 2)",
        "INSERT INTO visits VALUES (1, 'p1'), (2, 'p2')",
    )
    rule = "{response: a, table: visits, where: {pet: x}, count: true}"
    bot = bot_with(f"tables: {{pets: {{owner: {{client: me}}}}}}\nrules: [{rule}]", db=database)
    known, unknown = (
        bot.set_slot("me", "1").text("/ask", "a", x=["p1", name]) for name in ("Tom", "Zed")
    )
    assert known.replace("Tom", "Zed") == unknown and "I found 1 visit" in unknown


def test_equal_rows_with_no_key_each_count_and_equal_tags_are_one_group(database):
    execute(
        database,
        "CREATE TABLE wares (id INT PRIMARY KEY, name TEXT)",
        "CREATE TABLE tags (ware_id INT REFERENCES wares, tag TEXT)",
        "CREATE TABLE sales (ware_id INT REFERENCES wares, amount INT)",
        "INSERT INTO wares VALUES (1, 'Tea'), (2, 'Soup')",
        "INSERT INTO tags VALUES (1, 'Hot'), (1, 'Hot'), (2, 'Hot')",
        "INSERT INTO sales VALUES (1, 5), (1, 5), (2, 7)",
    )
    rule = "{response: a, table: sales, focus: amount, aggregate: sum, group: wares.tags.tag}"
    assert bot_with(f"rules: [{rule}]", db=database).text("/ask", "a").endswith(" with 17.")


MEMBERS = {"customers": "owner: {id: me}"}
BAD_RULES = [
    ("gifts, focus: customers.name", {}, "more than one path .* `(recipient|sender)_id.name` or `"),
    ("products, focus: makers.nam", {}, "unknown column 'nam'; did you mean 'name'"),
    ("products, focus: maker.name", {}, "unknown table 'maker'; did you mean 'makers'"),
    ("products, focus: staff.name", {}, "no link leads .* `refers_to"),
    ("products, focus: products.name", {}, "write only `name`"),
    ("customers, focus: [orders.total, gifts(sender_id).note]", {}, "many of both"),
    ("products, group: name", {}, "`group` needs `count` or `aggregate`"),
    ("products, count: true, group: name, sort: price", {}, "cannot be sorted by 'price'"),
    ("order_lines, focus: orders.customer_id", OWNED, "is an owner's"),
    ("order_lines, focus: customers.id", OWNED, "is an owner's"),
    (
        "order_lines, focus: customers.id",
        {"order_lines": "owner: {orders.customer_id: me}"},
        "is an owner's",
    ),
    ("gifts, count: true, group: sender_id", MEMBERS | {"gifts": "owner: {}"}, "is an owner's"),
    (
        "gifts, focus: note, text: 'For {recipient_id}'",
        MEMBERS | {"gifts": "owner: {sender_id: me}"},
        "is an owner's",
    ),
    (
        "gifts, focus: note",
        {"customers": "owner: {id: me}"},
        "`owner: {(sender|recipient)_id: me}`",
    ),
]


def test_bad_rules(shop):
    for keys, hints, message in BAD_RULES:
        with pytest.raises(NlgError, match=rf"rules.yml:\d+: .*{message}"):
            shop(f"table: {keys}", hints=hints)


@pytest.mark.parametrize("shop, database", [("existing", "sqlite")], indirect=True)
def test_the_models_word_a_linked_name(shop):
    bot = shop("table: products, where: {name: x}, focus: maker_id", use_models=True)
    reply = bot.say("Who makes Tofu?", "a", x="Tofu")
    assert (reply["text"].startswith("Bolt "), reply["nlg"]["source"]) == (True, "generator")


FILES = "tables: {pets: {columns: {vet_id: {refers_to: vets.id}}}}\n"
VET = "rules: [{response: a, table: pets, where: {name: x}, focus: vets.name}]"


def test_a_row_with_no_name_is_not_called_by_a_bare_id(cli, write):
    cli("kb", "load", write("vets.csv", "id,name\n1,Ida"))
    cli("kb", "load", write("pets.csv", "id,vet_id\n5,1\n6,"))
    bot = bot_with(FILES + VET.replace("{name: x}", "{id: x}"))
    assert bot.text("/ask", "a", x="6") == "I don't know the vet for pet 6."


def test_ids_that_were_saved_as_floats(cli, write):
    cli("kb", "load", write("vets.csv", "id,name\n1,Ida\n2,Jo"))
    cli("kb", "load", write("pets.csv", "name,vet_id\nRex,2.0\nTom,"))
    assert bot_with(FILES + VET).text("/ask", "a", x="Rex") == "Rex's vet is Jo."


def test_check_finds_a_repeated_key_and_a_missing_link(cli, write):
    cli("kb", "load", write("vets.csv", "id,name,login\n1,Ida,i\n1,Jo,j"))
    cli("kb", "load", write("pets.csv", "name,vet_id\nRex,1"))
    assert "can't look that up" in bot_with(FILES + VET).text("/ask", "a", x="Rex")
    with pytest.raises(AssertionError, match="a value comes twice"):
        cli("check", "--rules", "rules.yml")
    write("rules.yml", "tables: {vets: {owner: {login: me}}}\nrules: [{response: a, table: pets}]")
    with pytest.raises(AssertionError, match="'vet_id' seems to refer to 'vets'"):
        cli("check", "--rules", "rules.yml")


def test_a_key_of_two_columns(database):
    execute(
        database,
        "CREATE TABLE Rooms (site TEXT, num INT, name TEXT, PRIMARY KEY (site, num))",
        "CREATE TABLE talks (title TEXT, site TEXT, num INT,"
        " FOREIGN KEY (site, num) REFERENCES ROOMS)",
        "INSERT INTO rooms VALUES ('N', 1, 'Aula'), ('S', 1, 'Loft')",
        "INSERT INTO talks VALUES ('Bees', 'S', 1)",
    )
    rooms = "Rooms" if "sqlite" in database else "rooms"
    bot = bot_with(
        f"rules: [{{response: a, table: talks, where: {{title: x}}, focus: {rooms}.name}}]",
        db=database,
    )
    assert bot.text("/ask", "a", x="Bees").endswith(" is Loft.")


def test_another_schema_and_an_account_that_may_read_only_some_tables(postgres, cli):
    url = postgres.new_database()
    execute(
        url,
        "CREATE SCHEMA sales",
        "CREATE TABLE makers (id INT PRIMARY KEY, name TEXT)",
        "CREATE TABLE sales.items (name TEXT, maker_id INT REFERENCES makers)",
        "INSERT INTO makers VALUES (1, 'Acme')",
        "INSERT INTO sales.items VALUES ('Lamp', 1)",
        "CREATE ROLE clerk LOGIN",
        "GRANT USAGE ON SCHEMA sales TO clerk",
        "GRANT SELECT ON sales.items TO clerk",
    )
    item = "rules: [{response: a, table: sales.items, where: {name: x}, focus: maker_id}]"
    maker = "rules: [{response: a, table: makers, where: {name: x}, focus: sales.items.name}]"
    assert bot_with(item, db=url).text("/ask", "a", x="Lamp") == "Lamp's maker is Acme."
    assert bot_with(maker, db=url).text("/ask", "a", x="Acme") == "Acme's item is Lamp."
    clerks = url.replace("nlg@", "clerk@")
    assert bot_with(item, db=clerks).text("/ask", "a", x="Lamp").endswith(" is 1.")
    with pytest.raises(NlgError, match=r"did you mean .sales\.items"):
        bot_with(item.replace("sales.", ""), db=url)
