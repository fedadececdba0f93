CREATE SEQUENCE parcel_ids START WITH 100;

CREATE TABLE parcels (
  id      NUMBER(10) PRIMARY KEY,
  title   VARCHAR2(40) NOT NULL,
  created TIMESTAMP DEFAULT SYSTIMESTAMP NOT NULL
);

ALTER TABLE parcels ADD (note VARCHAR2(200));

INSERT INTO parcels (id, title, note) VALUES (parcel_ids.NEXTVAL, 'parcel ' || 'one', '');
INSERT INTO parcels (id, title) VALUES (parcel_ids.NEXTVAL, 'parcel ' || 'two');
