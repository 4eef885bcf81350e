MERGE INTO $t t USING (SELECT 1 id, 'a' AS city UNION ALL SELECT 40L, NULL UNION ALL SELECT v.id + 50, v.city FROM $s v WHERE id < 9) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET city = s.city WHEN NOT MATCHED THEN INSERT (id, city) VALUES (id, city)
MERGE INTO $t USING (SELECT v.* FROM VALUES (1, 2.555), (40, 3) AS v(k, p)) ON id = k WHEN MATCHED THEN UPDATE SET price = p, qty = p WHEN NOT MATCHED THEN INSERT (id, price, qty) VALUES (k, p, 1)
MERGE INTO $t t USING (VALUES (1, true) AS s(id, flag)) ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = flag, city = flag
MERGE INTO $t t USING $s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET addr = struct(s.qty AS no, s.note AS street), tags = array_append(coalesce(t.tags, array()), s.qty)
MERGE INTO $t t USING (SELECT * FROM VALUES (1, 'a'), (1, 'b') AS v(id, op)) s ON t.id = s.id WHEN MATCHED AND op = 'a' THEN UPDATE SET city = op
MERGE INTO $t t USING (SELECT * FROM VALUES (1, 'a'), (1, 'b') AS v(id, op)) s ON t.id = s.id WHEN MATCHED AND op = 'c' THEN DELETE
MERGE INTO $t t USING (SELECT * FROM VALUES (1, 'a'), (1, 'b') AS v(id, op)) s ON t.id = s.id WHEN MATCHED AND t.id = 2 THEN DELETE
MERGE INTO $t t USING (SELECT * FROM VALUES (1, 'a'), (1, 'b') AS v(id, op)) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED BY SOURCE THEN UPDATE SET qty = 0
MERGE INTO $t t USING (SELECT * FROM VALUES (1, 'a'), (1, 'b') AS v(id, op)) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE
MERGE INTO $t t USING $s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET s.qty = 1
MERGE INTO $t t USING $s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = qty + 1
MERGE INTO $t t USING $s s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, t.qty)
MERGE INTO $t t USING $s s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, addr.no) VALUES (s.id, 1)
MERGE WITH SCHEMA EVOLUTION INTO $t t USING $s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET note = upper(s.note) WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
MERGE WITH SCHEMA EVOLUTION INTO $t t USING $s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET other = s.note
MERGE WITH SCHEMA EVOLUTION INTO $t t USING (SELECT id, named_struct('no', 1, 'floor', 2) addr FROM $s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
MERGE INTO $t t USING (SELECT id, qty, price, city, tags, named_struct('no', 1) addr FROM $s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *
MERGE INTO $t t USING (SELECT id, qty, price, city, tags, named_struct('no', 1, 'street', 'x', 'floor', 2) addr FROM $s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *
UPDATE $t SET QTY = 7.9, Price = '1.005', city = 1.50, tags = array(1.5, '2'), ADDR.No = get(tags, 0) & 3 WHERE id < 5
UPDATE $t SET addr = struct('x', 1)
UPDATE $t SET addr = ('x', 1)
UPDATE $t SET addr = named_struct('street', 'x')
UPDATE $t SET qty = '1.5'
UPDATE $t SET qty = 'x' WHERE id = 999
UPDATE $t SET qty = DATE '2024-01-01'
UPDATE $t SET tags = 1
DELETE FROM $t WHERE id IN (SELECT id FROM $s)
DELETE FROM $t WHERE 'true'
