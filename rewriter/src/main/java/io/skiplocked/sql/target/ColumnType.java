package io.skiplocked.sql.target;

/** The column types that sources declare, with their standard spelling. {0} is the declared size. */
public enum ColumnType {
    SMALLINT("SMALLINT"),
    INTEGER("INTEGER"),
    BIGINT("BIGINT"),
    DECIMAL("DECIMAL({0})"),
    /** A decimal with no declared precision. */
    NUMBER("DECIMAL(65,27)"),
    FLOAT("REAL"),
    DOUBLE("DOUBLE PRECISION"),
    CHAR("CHAR({0})"),
    VARCHAR("VARCHAR({0})"),
    CLOB("CLOB"),
    VARBINARY("VARBINARY({0})"),
    BLOB("BLOB"),
    TIMESTAMP("TIMESTAMP({0})"),
    TIMESTAMP_WITH_ZONE("TIMESTAMP({0}) WITH TIME ZONE");

    final String standard;

    ColumnType(String standard) {
        this.standard = standard;
    }

    public boolean isText() {
        return this == CHAR || this == VARCHAR || this == CLOB;
    }
}
