version: 1
tables:
  customers:
    owner: {id: customer}
    columns:
      login_code: {hidden: true}
  orders:  # its order_lines are owned with it
    owner: {customer_id: customer}
    row: order
    name: "your order {id}"
    columns:
      status: {says: "{it} is {}."}
      carrier_id: {says: "{it} was sent with {}."}
      placed: {says: "{it} was placed on {}."}
      total: {format: money, currency: $}
  order_lines:
    columns:
      order_id: {label: order number}
  products:
    row: product
    columns:
      supplier_id: {says: ["{it} is made by {}.", "{} makes {it}."]}
rules:
  - response: utter_where  # the latest order, unless the question names another
    table: orders
    focus: status
    say: [carrier_id]
    sort: -placed
    limit: 1
  - response: utter_items
    table: order_lines
    where: {order_id: order}
    focus: [quantity, products.name]
    limit: 3
  - response: utter_spent  # the period is read from the question
    table: orders
    aggregate: sum
    focus: total
  - response: utter_maker
    table: products
    where: {name: product}
    focus: supplier_id
  - {response: utter_more, more: true}
