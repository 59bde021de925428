CREATE TABLE orders (id bigint PRIMARY KEY, total_pence bigint NOT NULL);
