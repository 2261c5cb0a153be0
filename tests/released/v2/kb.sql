BEGIN TRANSACTION;
CREATE TABLE nlg_format (
	version INTEGER NOT NULL
);
INSERT INTO "nlg_format" VALUES(2);
CREATE TABLE nlg_layouts (
	storage VARCHAR(64) NOT NULL, 
	layout JSON NOT NULL, 
	PRIMARY KEY (storage)
);
INSERT INTO "nlg_layouts" VALUES('nlg_rows_57e973d8d8604b87','[{"type": {"family": "text", "unit": "", "decimal_comma": false, "day_first": null, "is_zoned": false, "short_clock": "", "is_code": false, "separators": "", "is_declared": false, "is_long": false, "holds_cards": false, "spelling": null, "doubts": [], "odd": []}, "has_key": true, "has_size": false}, {"type": {"family": "number", "unit": "g", "decimal_comma": false, "day_first": null, "is_zoned": false, "short_clock": "", "is_code": false, "separators": "", "is_declared": false, "is_long": false, "holds_cards": false, "spelling": null, "doubts": [], "odd": []}, "has_key": true, "has_size": true}, {"type": {"family": "date", "unit": "", "decimal_comma": false, "day_first": true, "is_zoned": false, "short_clock": "", "is_code": false, "separators": "", "is_declared": false, "is_long": false, "holds_cards": false, "spelling": null, "doubts": [], "odd": []}, "has_key": true, "has_size": true}, {"type": {"family": "list", "unit": "", "decimal_comma": false, "day_first": null, "is_zoned": false, "short_clock": "", "is_code": false, "separators": ";", "is_declared": false, "is_long": false, "holds_cards": false, "spelling": null, "doubts": [], "odd": []}, "has_key": true, "has_size": false}]');
CREATE TABLE nlg_rows_57e973d8d8604b87 (
	id INTEGER NOT NULL, 
	text_0 TEXT, 
	text_1 TEXT, 
	text_2 TEXT, 
	text_3 TEXT, 
	key_0 VARCHAR(200), 
	key_1 VARCHAR(200), 
	key_2 VARCHAR(200), 
	key_3 VARCHAR(200), 
	size_1 NUMERIC, 
	size_2 NUMERIC, 
	PRIMARY KEY (id)
);
INSERT INTO "nlg_rows_57e973d8d8604b87" VALUES(1,'Lamp','900 g','25/12/2019','red; blue','lamp','900 g','25/12/2019','red; blue',900,1577232000000000);
INSERT INTO "nlg_rows_57e973d8d8604b87" VALUES(2,'Désk','14 kg','3/4/2020','red','desk','14 kg','3/4/2020','red',14000,1585872000000000);
INSERT INTO "nlg_rows_57e973d8d8604b87" VALUES(3,'Mug','NA',NULL,NULL,'mug','na',NULL,NULL,NULL,NULL);
CREATE TABLE nlg_tables (
	name VARCHAR(255) NOT NULL, 
	storage VARCHAR(64) NOT NULL, 
	headers JSON NOT NULL, 
	size INTEGER NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "nlg_tables" VALUES('parcels','nlg_rows_57e973d8d8604b87','["name", "weight", "sent", "colours"]',3);
CREATE INDEX ix_nlg_rows_57e973d8d8604b87_key_2 ON nlg_rows_57e973d8d8604b87 (key_2);
CREATE INDEX ix_nlg_rows_57e973d8d8604b87_key_0 ON nlg_rows_57e973d8d8604b87 (key_0);
CREATE INDEX ix_nlg_rows_57e973d8d8604b87_key_1 ON nlg_rows_57e973d8d8604b87 (key_1);
CREATE INDEX ix_nlg_rows_57e973d8d8604b87_size_2 ON nlg_rows_57e973d8d8604b87 (size_2);
CREATE INDEX ix_nlg_rows_57e973d8d8604b87_size_1 ON nlg_rows_57e973d8d8604b87 (size_1);
CREATE INDEX ix_nlg_rows_57e973d8d8604b87_key_3 ON nlg_rows_57e973d8d8604b87 (key_3);
COMMIT;
