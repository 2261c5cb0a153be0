BEGIN TRANSACTION;
CREATE TABLE nlg_format (
	version INTEGER NOT NULL
);
INSERT INTO "nlg_format" VALUES(1);
CREATE TABLE nlg_rows_083eafb623bb4ea9 (
	id INTEGER NOT NULL, 
	text_0 TEXT, 
	text_1 TEXT, 
	text_2 TEXT, 
	text_3 TEXT, 
	text_4 TEXT, 
	text_5 TEXT, 
	key_0 VARCHAR(200), 
	key_1 VARCHAR(200), 
	key_2 VARCHAR(200), 
	key_3 VARCHAR(200), 
	key_4 VARCHAR(200), 
	key_5 VARCHAR(200), 
	PRIMARY KEY (id)
);
INSERT INTO "nlg_rows_083eafb623bb4ea9" VALUES(1,'Hydrogen','H','1','-259','Henry Cavendish','False','hydrogen','h','1','-259','henry cavendish','false');
INSERT INTO "nlg_rows_083eafb623bb4ea9" VALUES(2,'Nitrogen','N','7','-210','Daniel Rutherford','False','nitrogen','n','7','-210','daniel rutherford','false');
INSERT INTO "nlg_rows_083eafb623bb4ea9" VALUES(3,'Sodium','Na','11','98','Humphry Davy','True','sodium','na','11','98','humphry davy','true');
INSERT INTO "nlg_rows_083eafb623bb4ea9" VALUES(4,'Iron','Fe','26','1538',NULL,'True','iron','fe','26','1538',NULL,'true');
INSERT INTO "nlg_rows_083eafb623bb4ea9" VALUES(5,'Cobalt','Co','27','1495','Georg Brandt','True','cobalt','co','27','1495','georg brandt','true');
INSERT INTO "nlg_rows_083eafb623bb4ea9" VALUES(6,'Gallium','Ga','31','30','Lecoq de Boisbaudran','True','gallium','ga','31','30','lecoq de boisbaudran','true');
CREATE TABLE nlg_tables (
	name VARCHAR(255) NOT NULL, 
	storage VARCHAR(64) NOT NULL, 
	headers JSON NOT NULL, 
	size INTEGER NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "nlg_tables" VALUES('elements','nlg_rows_083eafb623bb4ea9','["name", "symbol", "atomic_number", "melting_point_c", "discovered_by", "is_metal"]',6);
ANALYZE "sqlite_master";
INSERT INTO "sqlite_stat1" VALUES('nlg_rows_083eafb623bb4ea9','ix_nlg_rows_083eafb623bb4ea9_key_4','6 1');
INSERT INTO "sqlite_stat1" VALUES('nlg_rows_083eafb623bb4ea9','ix_nlg_rows_083eafb623bb4ea9_key_0','6 1');
INSERT INTO "sqlite_stat1" VALUES('nlg_rows_083eafb623bb4ea9','ix_nlg_rows_083eafb623bb4ea9_key_2','6 1');
INSERT INTO "sqlite_stat1" VALUES('nlg_rows_083eafb623bb4ea9','ix_nlg_rows_083eafb623bb4ea9_key_1','6 1');
INSERT INTO "sqlite_stat1" VALUES('nlg_rows_083eafb623bb4ea9','ix_nlg_rows_083eafb623bb4ea9_key_5','6 3');
INSERT INTO "sqlite_stat1" VALUES('nlg_rows_083eafb623bb4ea9','ix_nlg_rows_083eafb623bb4ea9_key_3','6 1');
CREATE INDEX ix_nlg_rows_083eafb623bb4ea9_key_3 ON nlg_rows_083eafb623bb4ea9 (key_3);
CREATE INDEX ix_nlg_rows_083eafb623bb4ea9_key_5 ON nlg_rows_083eafb623bb4ea9 (key_5);
CREATE INDEX ix_nlg_rows_083eafb623bb4ea9_key_1 ON nlg_rows_083eafb623bb4ea9 (key_1);
CREATE INDEX ix_nlg_rows_083eafb623bb4ea9_key_2 ON nlg_rows_083eafb623bb4ea9 (key_2);
CREATE INDEX ix_nlg_rows_083eafb623bb4ea9_key_0 ON nlg_rows_083eafb623bb4ea9 (key_0);
CREATE INDEX ix_nlg_rows_083eafb623bb4ea9_key_4 ON nlg_rows_083eafb623bb4ea9 (key_4);
COMMIT;
