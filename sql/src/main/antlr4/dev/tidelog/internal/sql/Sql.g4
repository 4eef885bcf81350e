/*
 * The part of Spark SQL that Tidelog reads: expressions, column lists and statements.
 *
 * No parse tree is kept. Each rule returns its value through the methods of GrammarActions, so a
 * long IN list costs no more than its values. When you add to the grammar:
 * - Let a few tokens decide every choice. Looking past a whole expression is slow, and grows a
 *   cache that ANTLR never empties.
 * - Add each new keyword to the rule `keyword`, so that a column can still have that name.
 * - Put deeper() and shallower() around anything that recurses.
 */
grammar Sql;

options {
  caseInsensitive = true;
  superClass = GrammarActions;
}

@parser::header {
import dev.tidelog.internal.sql.ChangeSyntax.*;
}

// Given to a token by GrammarActions where its place decides what it is.
tokens { LEADING_NOT, LEADING_SELECT, LEADING_VALUES, FIRST_WHEN, NUMBER_SIGN }

// Statements

statement returns [StatementSyntax value]
  : ( update {$value = $update.value;}
    | delete {$value = $delete.value;}
    | merge {$value = $merge.value;}
    | alter {$value = $alter.value;}
    ) ';'? EOF
  ;

update returns [ChangeSyntax value]
  : UPDATE name alias SET assignments where
    {$value = ChangeSyntax.ofTable($name.parts, $alias.value, $where.value, Action.UPDATE, $assignments.value);}
  ;

delete returns [ChangeSyntax value]
  : DELETE FROM name alias where
    {$value = ChangeSyntax.ofTable($name.parts, $alias.value, $where.value, Action.DELETE, List.of());}
  ;

merge returns [ChangeSyntax value] locals [List<Clause> clauses = new ArrayList<>()]
  : MERGE (WITH SCHEMA EVOLUTION)? INTO name alias USING source ON written
    (clause {$clauses.add($clause.value);})+
    {$value = new ChangeSyntax($name.parts, $alias.value, new Join($source.value, $written.value, $WITH != null), $clauses);}
  ;

clause returns [Clause value]
  : WHEN
    ( MATCHED change[When.MATCHED] {$value = $change.value;}
    | NOT MATCHED
      ( BY SOURCE change[When.NOT_MATCHED_BY_SOURCE] {$value = $change.value;}
      | (BY TARGET)? insert {$value = $insert.value;}
      )
    )
  ;

change[When when] returns [Clause value] locals [Action action = Action.UPDATE, List<Assignment> set = List.of()]
  : guard (DELETE {$action = Action.DELETE;} | UPDATE SET ('*' | assignments {$set = $assignments.value;}))
    {$value = new Clause($when, $guard.value, $action, $set);}
  ;

insert returns [Clause value] locals [List<List<String>> names = new ArrayList<>(), List<Assignment> set = List.of()]
  : guard INSERT
    ( '*'
    | '(' name {$names.add($name.parts);} (',' name {$names.add($name.parts);})* ')'
      VALUES open expressions close {$set = ChangeSyntax.paired($names, $expressions.value, $VALUES.getStartIndex());}
    )
    {$value = new Clause(When.NOT_MATCHED, $guard.value, Action.INSERT, $set);}
  ;

guard returns [Written value]
  : (AND written {$value = $written.value;})? THEN
  ;

where returns [Written value]
  : (WHERE written {$value = $written.value;})?
  ;

assignments returns [List<Assignment> value = new ArrayList<>()]
  : assignment[$value] (',' assignment[$value])*
  ;

assignment[List<Assignment> all]
  : name '=' expression {$all.add(new Assignment($name.parts, $expression.value));}
  ;

written returns [Written value]
  : expression {$value = new Written($expression.value, textFrom($expression.start));}
  ;

// Without AS, only a word that starts no clause can be an alias.
alias returns [String value]
  : (AS identifier {$value = $identifier.value;} | (WORD | QUOTED_NAME | SOURCE | TARGET | AFTER | CHANGE) {$value = lastIdentifier();})?
  ;

source returns [SourceSyntax value] locals [SourceSyntax.Relation relation, SourceSyntax inner, List<String> names = new ArrayList<>()]
@init {retype(VALUES, LEADING_VALUES);}
  : ( namedSource {$relation = $namedSource.value;}
    | values {$relation = $values.value;}
    | open {retype(SELECT, LEADING_SELECT);}
      (union {$relation = $union.value;} | source {$inner = $source.value; $relation = $inner.all();}) close
    )
    alias
    ('(' identifier {$names.add($identifier.value);} (',' identifier {$names.add($identifier.value);})* ')')?
    {$value = new SourceSyntax($relation, $alias.value == null && $inner != null ? $inner.alias() : $alias.value, $names);}
  ;

// TIMESTAMP is a word, and no keyword, since it also names a type.
namedSource returns [SourceSyntax.Relation value] locals [Term version, Term time]
  : name
    ( FOR? VERSION AS OF literal {$version = $literal.value;}
    | FOR? WORD AS OF {requireWord($WORD, "TIMESTAMP");} sum {$time = $sum.value;}
    )?
    {$value = new SourceSyntax.Named($name.parts, $version, $time);}
  ;

values returns [SourceSyntax.Relation value] locals [List<Term> rows = new ArrayList<>()]
  : LEADING_VALUES candidate[$rows] (',' candidate[$rows])* {$value = new SourceSyntax.Values(elementsOfEach($rows));}
  ;

union returns [SourceSyntax.Relation value] locals [List<SourceSyntax.Select> parts = new ArrayList<>()]
  : select {$parts.add($select.value);}
    (UNION {count();} plainWord["ALL"] {retype(SELECT, LEADING_SELECT);} select {$parts.add($select.value);})*
    {$value = union($parts);}
  ;

select returns [SourceSyntax.Select value] locals [List<SourceSyntax.Item> items = new ArrayList<>(), SourceSyntax from]
  : LEADING_SELECT {refuseNext(DISTINCT);} selected[$items] (',' selected[$items])* (FROM source {$from = $source.value;})? where
    {$value = new SourceSyntax.Select($items, $from, $where.value == null ? null : $where.value.term());}
  ;

selected[List<SourceSyntax.Item> all] locals [String relation]
  : ((WORD | QUOTED_NAME | SOURCE | TARGET) {$relation = lastIdentifier();} '.')? '*'
    {$all.add(new SourceSyntax.Item(null, $relation));}
  | written alias {$all.add(new SourceSyntax.Item($written.value, $alias.value));}
  ;

alter returns [AlterSyntax value] locals [List<AlterSyntax.Step> steps = new ArrayList<>()]
  : alterTable
    ( ADD (addConstraint[$steps] | (COLUMN | COLUMNS) ('(' newColumns[$steps] ')' | newColumns[$steps]))
    | (ALTER | CHANGE) COLUMN? columnChange[$steps] (',' columnChange[$steps])*
    | RENAME COLUMN name plainWord["TO"] identifier
      {$steps.add(new AlterSyntax.Rename($name.parts, $identifier.value));}
    | DROP drop {$steps.add($drop.value);}
    | CLUSTER BY ('(' nameList ')' | plainWord["NONE"])
      {$steps.add(new AlterSyntax.ClusterBy($nameList.ctx == null ? List.of() : $nameList.value));}
    | SET TBLPROPERTIES '(' property[$steps] (',' property[$steps])* ')'
    | UNSET TBLPROPERTIES ifExists '(' unsetProperty[$steps] (',' unsetProperty[$steps])* ')'
    )
    {$value = new AlterSyntax($alterTable.table, $steps);}
  ;

addConstraint[List<AlterSyntax.Step> steps]
  : CONSTRAINT identifier plainWord["CHECK"] open written close
    {$steps.add(new AlterSyntax.AddConstraint($identifier.value, $written.value.sql()));}
  ;

newColumns[List<AlterSyntax.Step> steps]
  : newColumn[$steps] (',' newColumn[$steps])*
  ;

newColumn[List<AlterSyntax.Step> steps] locals [String typeText, String fallback]
  : name type {$typeText = textFrom($type.start);} (NOT NULL)?
    (DEFAULT written {$fallback = $written.value.sql();})?
    {$steps.add(new AlterSyntax.AddColumn($name.parts, $typeText, $NOT == null, $fallback));}
    (columnComment[$steps, $name.parts])?
    (position[$steps, $name.parts])?
  ;

columnChange[List<AlterSyntax.Step> steps]
  : name
    ( TYPE type {$steps.add(new AlterSyntax.ChangeType($name.parts, textFrom($type.start)));}
    | columnComment[$steps, $name.parts]
    | position[$steps, $name.parts]
    | verb=(SET | DROP) NOT NULL {$steps.add(new AlterSyntax.Nullability($name.parts, $verb.type == DROP));}
    | SET DEFAULT written {$steps.add(new AlterSyntax.Default($name.parts, $written.value.sql()));}
    | DROP DEFAULT {$steps.add(new AlterSyntax.Default($name.parts, null));}
    )
  ;

columnComment[List<AlterSyntax.Step> steps, List<String> subject]
  : (quoted=COMMENT | plainWord["COMMENT"] quoted=STRING)
    {$steps.add(new AlterSyntax.Comment($subject, escapedText($quoted)));}
  ;

position[List<AlterSyntax.Step> steps, List<String> subject]
  : FIRST {$steps.add(new AlterSyntax.Move($subject, null));}
  | AFTER identifier {$steps.add(new AlterSyntax.Move($subject, $identifier.value));}
  ;

drop returns [AlterSyntax.Step value]
  : (COLUMN | COLUMNS) ifExists ('(' nameList ')' | nameList)
    {$value = new AlterSyntax.DropColumns($nameList.value, $ifExists.given);}
  | CONSTRAINT ifExists identifier
    {$value = new AlterSyntax.DropConstraint($identifier.value, $ifExists.given);}
  | FEATURE propertyKey (truncate=plainWord["TRUNCATE"] plainWord["HISTORY"])?
    {$value = new AlterSyntax.DropFeature($propertyKey.value, $truncate.ctx != null);}
  ;

property[List<AlterSyntax.Step> steps]
  : propertyKey '='? setting=(STRING | NUMBER | FRACTION | TRUE | FALSE)
    {$steps.add(new AlterSyntax.Property($propertyKey.value, $setting.type == STRING ? escapedText($setting) : lower($setting)));}
  ;

unsetProperty[List<AlterSyntax.Step> steps]
  : propertyKey {$steps.add(new AlterSyntax.Property($propertyKey.value, null));}
  ;

propertyKey returns [String value]
  : STRING {$value = escapedText($STRING);}
  | name {$value = String.join(".", $name.parts);}
  ;

nameList returns [List<List<String>> value = new ArrayList<>()]
  : name {$value.add($name.parts);} (',' name {$value.add($name.parts);})*
  ;

ifExists returns [boolean given]
  : (IF EXISTS {$given = true;})?
  ;

// A word that no choice depends on needs no token of its own.
plainWord[String expected]
  : WORD {requireWord($WORD, $expected);}
  ;

policyStatement returns [PolicySyntax value]
  : alterTable
    ( SET POLICY '(' RETENTION '=' policy {$value = new PolicySyntax($alterTable.table, $policy.value);}
    | UNSET POLICY '(' RETENTION ')' {$value = new PolicySyntax($alterTable.table, null);}
    ) ';'? EOF
  ;

policyHead : alterTable (SET | UNSET) POLICY ;

alterTable returns [List<String> table]
  : ALTER TABLE name {$table = $name.parts;}
  ;

// The column and the pattern may each stand inside the bracket or after it.
policy returns [PolicySyntax.Retention value] locals [String zone, List<String> on, String pattern]
  : minus='-'? count=(NUMBER | WORD) unit=WORD?
    (AT TIME ZONE STRING {$zone = policyText($STRING);})?
    (policyColumn[null] {$on = $policyColumn.value;})?
    (policyPattern[null] {$pattern = $policyPattern.value;})?
    ')'
    (policyColumn[$on] {$on = $policyColumn.value;})?
    (policyPattern[$pattern] {$pattern = $policyPattern.value;})?
    {$value = retention($minus, $count, $unit, $zone, $on, $pattern);}
  ;

policyColumn[List<String> earlier] returns [List<String> value = new ArrayList<>()]
    : ON {once($earlier, $ON);}
    ( COLUMN identifier {$value.add($identifier.value);}
    | COLUMNS '(' identifier {$value.add($identifier.value);} (',' identifier {$value.add($identifier.value);})* ')'
    )
  ;

policyPattern[String earlier] returns [String value]
  : WHERE {once($earlier, $WHERE);} PATTERN '=' STRING {$value = policyText($STRING);}
  ;

// Columns and types

wholeColumnList returns [List<ColumnSyntax> value]
  : (STRUCT '<' columns '>' | columns) EOF {$value = $columns.value;}
  ;

columns returns [List<ColumnSyntax> value = new ArrayList<>()]
  : column {$value.add($column.value);} (',' column {$value.add($column.value);})*
  ;

column returns [ColumnSyntax value]
@after {end(Phrase.COLUMN);}
  : identifier ':'? type (NOT NULL)? COMMENT?
    {$value = new ColumnSyntax($identifier.value, $type.value, $NOT == null, comment($COMMENT));}
  ;

type returns [TypeSyntax value]
@init {deeper(Nesting.TYPES);}
@after {shallower(Nesting.TYPES);}
  : WORD ('(' sizes+=NUMBER (',' sizes+=NUMBER)? ')')? {$value = namedType($WORD, $sizes);}
  | INTERVAL words+=WORD (words+=WORD words+=WORD)? {$value = intervalType($INTERVAL, $words);}
  | ARRAY '<' type '>' {$value = new TypeSyntax.ArrayOf($type.value);}
  | MAP '<' key=type ',' item=type '>' {$value = new TypeSyntax.MapOf($key.value, $item.value);}
  | STRUCT '<' columns '>' {$value = new TypeSyntax.StructOf($columns.value);}
  ;

// Expressions, from the loosest operator to the tightest

wholeExpression returns [Term value]
  : expression EOF {$value = $expression.value;}
  ;

expression returns [Term value] locals [List<Term> parts = new ArrayList<>()]
@after {end(Phrase.EXPRESSION);}
  : conjunction {$parts.add($conjunction.value);}
    (OR {count();} conjunction {$parts.add($conjunction.value);})*
    {$value = chain("or", $parts);}
  ;

conjunction returns [Term value] locals [List<Term> parts = new ArrayList<>()]
  : negation {$parts.add($negation.value);}
    (AND {count();} negation {$parts.add($negation.value);})*
    {$value = chain("and", $parts);}
  ;

// A NOT here covers the whole predicate. One inside a predicate covers only the next operand.
negation returns [Term value]
@init {retype(NOT, LEADING_NOT); retype(BANG, LEADING_NOT);}
  : LEADING_NOT {deeper(Nesting.OPERATORS);} inner=negation {shallower(Nesting.OPERATORS);}
    {$value = call("not", $inner.value);}
  | predicate {$value = $predicate.value;}
  ;

predicate returns [Term value]
  : comparison {$value = $comparison.value;}
    ( NOT? test[$value] {$value = negatedIf($NOT != null, $test.value);}
    | IS NOT? nullSafeTest[$value, $NOT != null] {$value = $nullSafeTest.value;}
    )?
  ;

test[Term subject] returns [Term value] locals [List<Term> terms]
  : BETWEEN low=comparison AND high=comparison
    {$value = call("between", $subject, $low.value, $high.value);}
  | IN {$terms = listOf($subject);} open candidate[$terms] (',' candidate[$terms])* close
    {$value = call("in", $terms);}
  | kind=(LIKE | ILIKE | RLIKE) sum {$terms = listOf($subject, $sum.value);}
    (ESCAPE sum {$terms.add($sum.value);})?
    {$value = call(lower($kind), $terms);}
  ;

candidate[List<Term> terms] locals [int counted]
@init {$counted = counted();}
  : expression {$terms.add(uncountedIfConstant($expression.value, $counted));}
  ;

nullSafeTest[Term subject, boolean not] returns [Term value]
  : NULL {$value = negatedIf($not, call("isnull", $subject));}
  | truth {$value = negatedIf($not, call("<=>", $subject, $truth.value));}
  | DISTINCT FROM comparison {$value = negatedIf(!$not, call("<=>", $subject, $comparison.value));}
  ;

comparison returns [Term value]
  : bits {$value = $bits.value;}
    ( op=('=' | '==' | '<=>' | '<>' | '!=' | '<' | '<=' | '>' | '>=') bits
      {$value = binary($op, $value, $bits.value);}
    )*
  ;

// One rule for three operators spares two calls for every operand.
bits returns [Term value] locals [List<Term> rest]
  : sum {$value = $sum.value;}
    ( ops+=('&' | '^' | '|') {count();} sum
      {if ($rest == null) { $rest = listOf($value); } $rest.add($sum.value);}
    )*
    {if ($rest != null) { $value = bitwise($rest, $ops); }}
  ;

sum returns [Term value]
  : product {$value = $product.value;}
    (op=(PLUS | MINUS | '||') product {$value = binary($op, $value, $product.value);})*
  ;

product returns [Term value]
  : unary {$value = $unary.value;}
    (op=('*' | '/' | '%' | DIV) unary {$value = binary($op, $value, $unary.value);})*
  ;

unary returns [Term value]
@init {retypeSignOfNumber();}
  : op=(PLUS | MINUS | TILDE | NOT | BANG)
    {deeper(Nesting.OPERATORS);} inner=unary {shallower(Nesting.OPERATORS);}
    {$value = call($op.type == PLUS ? "positive" : $op.type == MINUS ? "negative" : $op.type == TILDE ? "~" : "not", $inner.value);}
  | primary {$value = $primary.value;}
    ( '::' type {$value = cast($value, $type.start);}
    | '[' {deeper(Nesting.BRACKETS);} expression ']' {shallower(Nesting.BRACKETS);}
      {$value = call("[]", $value, $expression.value);}
      ((FIELD | '.' nameToken) {$value = member($value);})*
    | op=(':' | COLLATE) {refuse("the operator " + $op.text);}
    )*
  ;

primary returns [Term value]
  : literal {count(); $value = $literal.value;}
  | open expressions close {$value = bracketed($expressions.value);}
  | CAST_OPEN {deeper(Nesting.BRACKETS);} expression AS type
    {$value = triedIf($CAST_OPEN, cast($expression.value, $type.start));} close
  | choice {$value = $choice.value;}
  | EXTRACT open identifier FROM expressions close
    {$value = extract($identifier.value, $expressions.value);}
  | INTERVAL (STRING (WORD (WORD WORD)?)? | (MINUS? NUMBER WORD)+)
    {$value = call("interval literal", new Term.Literal(textFrom($INTERVAL)));}
  | operandName
    ( open (arguments)? close
      {$value = function($operandName.parts, $arguments.ctx == null ? List.of() : $arguments.value);}
    | {count(); $value = new Term.Name($operandName.parts);}
    )
  ;

expressions returns [List<Term> value = new ArrayList<>()]
  : expression {$value.add($expression.value);} (',' expression {$value.add($expression.value);})*
  ;

arguments returns [List<Term> value = new ArrayList<>()]
  : argument[$value] (',' argument[$value])*
  ;

// Only `struct` takes a name for an argument.
argument[List<Term> all]
  : expression (AS identifier)?
    {$all.add($AS == null ? $expression.value : call("as", $expression.value, new Term.Literal($identifier.value)));}
  ;

choice returns [Term value] locals [Term subject, List<Term> terms = new ArrayList<>()]
  : CASE {deeper(Nesting.BRACKETS); retype(WHEN, FIRST_WHEN);}
    (FIRST_WHEN | expression {$subject = $expression.value;} WHEN)
    branch[$subject, $terms] (WHEN branch[$subject, $terms])*
    (ELSE expression {$terms.add($expression.value);} | {$terms.add(new Term.Literal(null));})
    END {shallower(Nesting.BRACKETS); $value = call("if", $terms);}
  ;

branch[Term subject, List<Term> terms]
  : condition=expression THEN result=expression
    {$terms.add(condition($subject, $condition.value)); $terms.add($result.value);}
  ;

literal returns [Term value]
  : NUMBER_SIGN? digits=(NUMBER | FRACTION) {$value = number($NUMBER_SIGN, $digits);}
  | STRING {$value = string($STRING);}
  | WORD STRING {$value = typedString($WORD, $STRING);}
  | PREFIXED_STRING {$value = prefixedString($PREFIXED_STRING);}
  | truth {$value = $truth.value;}
  | NULL {$value = new Term.Literal(null);}
  ;

truth returns [Term value]
  : word=(TRUE | FALSE) {$value = new Term.Literal($word.type == TRUE);}
  ;

open : '(' {deeper(Nesting.BRACKETS);} ;

close : ')' {shallower(Nesting.BRACKETS);} ;

// Names

operandName returns [List<String> parts = new ArrayList<>()]
  : (WORD | QUOTED_NAME | NUMBERED_NAME | keyword) {addLastName($parts);} field[$parts]*
  | NUMBER {addLastName($parts);} field[$parts]+
  ;

name returns [List<String> parts = new ArrayList<>()]
  : nameToken {addLastName($parts);} field[$parts]*
  ;

field[List<String> parts]
  : (FIELD | FRACTION | '.' nameToken) {addLastName($parts);}
  ;

identifier returns [String value]
  : nameToken {$value = lastIdentifier();}
  ;

nameToken
  : WORD | QUOTED_NAME | NUMBERED_NAME | NUMBER | keyword | CASE | FALSE | NOT | NULL | TRUE
  ;

// These can name a column anywhere. The other five cannot start a name in an expression.
keyword
  : ADD | AFTER | ALTER | AND | ARRAY | AS | AT | BETWEEN | BY | CHANGE | CLUSTER | COLLATE | COLUMN
  | COLUMNS | CONSTRAINT | DEFAULT | DELETE | DISTINCT | DIV | DROP | ELSE | END | ESCAPE
  | EVOLUTION | EXISTS | EXTRACT | FEATURE | FIRST | FOR | FROM | IF | ILIKE | IN | INSERT | INTERVAL
  | INTO | IS | LIKE | MAP | MATCHED | MERGE | OF | ON | OR | PATTERN | POLICY | RENAME | RETENTION
  | RLIKE | SCHEMA | SELECT | SET | SOURCE | STRUCT | TABLE | TARGET | TBLPROPERTIES | THEN
  | TIME | TYPE | UNION | UNSET | UPDATE | USING | VALUES | VERSION | WHEN | WHERE | WITH | ZONE
  ;

// Tokens. The lexer sees ASCII alone: SourceText stands in for every other character.

ADD : 'ADD' ;
AFTER : 'AFTER' ;
ALTER : 'ALTER' ;
AND : 'AND' ;
ARRAY : 'ARRAY' ;
AS : 'AS' ;
AT : 'AT' ;
BETWEEN : 'BETWEEN' ;
BY : 'BY' ;
CASE : 'CASE' ;
CHANGE : 'CHANGE' ;
CLUSTER : 'CLUSTER' ;
COLLATE : 'COLLATE' ;
COLUMN : 'COLUMN' ;
COLUMNS : 'COLUMNS' ;
CONSTRAINT : 'CONSTRAINT' ;
DEFAULT : 'DEFAULT' ;
DELETE : 'DELETE' ;
DISTINCT : 'DISTINCT' ;
DIV : 'DIV' ;
DROP : 'DROP' ;
ELSE : 'ELSE' ;
END : 'END' ;
ESCAPE : 'ESCAPE' ;
EVOLUTION : 'EVOLUTION' ;
EXISTS : 'EXISTS' ;
EXTRACT : 'EXTRACT' ;
FALSE : 'FALSE' ;
FEATURE : 'FEATURE' ;
FIRST : 'FIRST' ;
FOR : 'FOR' ;
FROM : 'FROM' ;
IF : 'IF' ;
ILIKE : 'ILIKE' ;
IN : 'IN' ;
INSERT : 'INSERT' ;
INTERVAL : 'INTERVAL' ;
INTO : 'INTO' ;
IS : 'IS' ;
LIKE : 'LIKE' ;
MAP : 'MAP' ;
MATCHED : 'MATCHED' ;
MERGE : 'MERGE' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
OF : 'OF' ;
ON : 'ON' ;
OR : 'OR' ;
PATTERN : 'PATTERN' ;
POLICY : 'POLICY' ;
RENAME : 'RENAME' ;
RETENTION : 'RETENTION' ;
RLIKE : 'RLIKE' | 'REGEXP' ;
SCHEMA : 'SCHEMA' ;
SELECT : 'SELECT' ;
SET : 'SET' ;
SOURCE : 'SOURCE' ;
STRUCT : 'STRUCT' ;
TABLE : 'TABLE' ;
TARGET : 'TARGET' ;
TBLPROPERTIES : 'TBLPROPERTIES' ;
THEN : 'THEN' ;
TIME : 'TIME' ;
TRUE : 'TRUE' ;
TYPE : 'TYPE' ;
UNION : 'UNION' ;
UNSET : 'UNSET' ;
UPDATE : 'UPDATE' ;
USING : 'USING' ;
VALUES : 'VALUES' ;
VERSION : 'VERSION' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;
ZONE : 'ZONE' ;

PLUS : '+' ;
MINUS : '-' ;
BANG : '!' ;
TILDE : '~' ;
CAST_OPEN : 'TRY_'? 'CAST' BLANK* '(' ;

// In a column's comment a backslash is an ordinary character.
COMMENT : 'COMMENT' BLANK* '\'' (~'\'' | '\'\'')* '\'' ;
STRING : '\'' (~['\\] | '\\' . | '\'\'')* '\'' | '"' (~["\\] | '\\' . | '""')* '"' ;
PREFIXED_STRING : [RX] ('\'' (~'\'' | '\'\'')* '\'' | '"' (~'"' | '""')* '"') ;

NUMBER : DIGIT+ ('.' DIGIT*)? NUMBER_END ;
FRACTION : '.' DIGIT+ NUMBER_END ;
WORD : [A-Z0-9_]+ ;
QUOTED_NAME : '`' (~'`' | '``')* '`' ;
// A name can start with digits. As the longest match wins, `a.1x` and `2024.x` hold no number.
FIELD : '.' WORD ;
NUMBERED_NAME : DIGIT+ '.' WORD ;

SPACE : (BLANK+ | '--' ~'\n'*) -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;

// No rule takes these, so the parser reports them.
UNCLOSED : '/*' | ['"`] ;
UNKNOWN : . ;

fragment NUMBER_END : ('E' [+-]? DIGIT DIGIT? DIGIT?)? ('BD' | [LSYDF])? ;
fragment DIGIT : [0-9] ;
fragment BLANK : [ \t-\r\u001C-\u001F] ;
