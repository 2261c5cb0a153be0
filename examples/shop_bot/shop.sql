-- An invented shop. Order dates are counted from the day on which this file is run.

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT NOT NULL UNIQUE,
  login_code TEXT NOT NULL
);
CREATE TABLE suppliers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE carriers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  supplier_id INTEGER NOT NULL REFERENCES suppliers (id),
  price NUMERIC NOT NULL
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  placed DATE NOT NULL,
  status TEXT NOT NULL,
  carrier_id INTEGER NOT NULL REFERENCES carriers (id),
  total NUMERIC NOT NULL DEFAULT 0 -- what was charged, which a later price does not change
);
CREATE TABLE order_lines (
  id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES orders (id),
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL,
  UNIQUE (order_id, product_id)
);

INSERT INTO customers VALUES
  (1, 'Ada Brandt', 'ada@example.com', '482913'),
  (2, 'Ben Okafor', 'ben@example.com', '730156'),
  (3, 'Cleo Marsh', 'cleo@example.com', '915274');

INSERT INTO suppliers VALUES
  (1, 'Misty Ridge Estate'),
  (2, 'Harbour Roasters'),
  (3, 'Fennel & Finch'),
  (4, 'Old Mill Bakery');

INSERT INTO carriers VALUES (1, 'Swift Parcel'), (2, 'Northway Post');

INSERT INTO products VALUES
  (1, 'Earl Grey', 1, 6.50),
  (2, 'Jasmine Tea', 1, 8.25),
  (3, 'House Espresso', 2, 12.90),
  (4, 'Cold Brew', 2, 4.75),
  (5, 'Heather Honey', 3, 9.40),
  (6, 'Plum Jam', 3, 5.20),
  (7, 'Shortbread', 4, 3.80),
  (8, 'Ginger Cake', 4, 7.00);

INSERT INTO orders (id, customer_id, placed, status, carrier_id) VALUES
  (1001, 1, date('now', 'localtime', 'start of month', '-2 months', '+11 days'), 'delivered', 2),
  (1002, 1, date('now', 'localtime', 'start of month', '-1 month', '+3 days'), 'delivered', 1),
  (1003, 2, date('now', 'localtime', 'start of month', '-1 month', '+9 days'), 'delivered', 1),
  (1004, 1, date('now', 'localtime', 'start of month', '-1 month', '+20 days'), 'ready for pickup', 2),
  (1005, 2, date('now', 'localtime'), 'at the depot', 2),
  (1006, 1, date('now', 'localtime'), 'on its way', 1);

INSERT INTO order_lines (order_id, product_id, quantity) VALUES
  (1001, 1, 3),
  (1002, 3, 2), (1002, 7, 1),
  (1003, 4, 6),
  (1004, 2, 1), (1004, 5, 2),
  (1005, 4, 2), (1005, 8, 1),
  (1006, 1, 2), (1006, 5, 1), (1006, 7, 4), (1006, 3, 1), (1006, 6, 3);

UPDATE orders SET total = (
  SELECT round(sum(quantity * price), 2)
  FROM order_lines JOIN products ON products.id = product_id
  WHERE order_id = orders.id
);
