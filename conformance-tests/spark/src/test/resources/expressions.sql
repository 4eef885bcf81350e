i + id * 2 - 1
i / 4
i % 3
pmod(i, 3)
i div 3
-i
abs(m)
m * m
m / 3
m + i
m % 7
m * 1.5 - 0.001
m + d
m / -3
m / abs(3)
m / (1 + 2)
f + 1
f * 2.0
round(d)
round(d, 2)
round(m, 1)
round(i, -1)
bround(d)
bround(m, 1)
floor(m)
ceil(m)
floor(f)
sign(m)
sqrt(d)
pow(i, 2)
greatest(i, d)
least(i, m, 3)
isnan(d)

d > 1e308
d = d
f = 0
f = 0.1
f = 16777217
m = -12.350
i <=> NULL
i IN (10, NULL)
i NOT IN (10, 0)
i BETWEEN -7 AND 0
NOT b OR i > 0 AND s IS NULL
b IS NOT TRUE
s < 'a_b%～'
day < at
day = '2024-02-29'
at >= '2024-12-30'
ntz > TIMESTAMP_NTZ '2021-01-03 00:00:00'
i = '10'
CASE WHEN i < 0 THEN 'low' WHEN i > 0 THEN s END
CASE i WHEN 10 THEN m ELSE 1 END
if(b, i, d)
coalesce(i, id)
nullif(i, 0)
size(a)

length(s)
upper(s)
lower(s)
trim(s)
rtrim(s)
substring(s, 0, 3)
substring(s, -2)
substring(s, -20, 18)
left(s, 2)
right(s, 1)
replace(s, '', 'x')
replace(s, 'a')
concat(s, i)
s || '-' || day
concat_ws('/', s, i, NULL)
s LIKE 'a\\_b\\%_'
s LIKE '%'
s ILIKE '%STRA%'
s RLIKE '^\\s\\w'
startswith(s, '')
'it\'s' || "\t"

CAST(i AS STRING)
CAST(d AS STRING)
CAST(f AS STRING)
CAST(m AS STRING)
CAST(at AS STRING)
CAST(ntz AS STRING)
CAST(b AS STRING)
CAST(b AS INT)
CAST(i AS BOOLEAN)
CAST(m AS INT)
CAST(m AS DECIMAL(4,1))
CAST(f AS DECIMAL(20,10))
CAST(f AS DOUBLE)
CAST(at AS DATE)
CAST(at AS LONG)
CAST(ntz AS DATE)
CAST(ntz AS TIMESTAMP)
CAST(day AS TIMESTAMP)

year(day)
quarter(at)
month(ntz)
day(at)
hour(ntz)
minute(at)
second(at)
dayofweek(day)
weekday(day)
dayofyear(day)
weekofyear(at)
weekofyear(ntz)
to_date(at)
date_add(day, i)
date_sub(day, 1)
datediff(at, day)
trunc(day, 'MM')
trunc(at, 'year')
date_trunc('week', at)
date_trunc('HOUR', at)
date_trunc('quarter', day)
date_format(at, 'yyyy-MM-dd-HH')
date_format(ntz, 'yyyyMMdd HH:mm:ss.SSS')
date_format(day, 'yyyy-MM')
unix_seconds(at)
unix_timestamp(at)

(i, s) IN ((-7, ' Straße '), (10, 'x'))
(i, s) NOT IN ((-7, ' Straße '), (10, 'x'))
(i, s) IN ((CAST(NULL AS INT), CAST(NULL AS STRING)), (0, ''))
(id, i) IN ((4L, 1), (1L, CAST(NULL AS INT)))
(id, i) NOT IN ((4L, CAST(NULL AS INT)), (1L, CAST(NULL AS INT)))
(d, f) IN ((CAST('NaN' AS DOUBLE), 0F), (-2.5D, 0.1F))
(day, at, b) IN ((DATE'1582-10-10', TIMESTAMP'2000-01-01 00:00:00', true))
(i + 1, id) IN ((11, 2L), (i + 1, 4L))
at + INTERVAL 36 HOURS
at - INTERVAL '1' MONTH
INTERVAL 1 YEAR 2 MONTHS + ntz
ntz - INTERVAL '1 day -90 minutes'
day + INTERVAL -2 WEEKS
day - INTERVAL 1 YEAR
day + INTERVAL 1 SECOND
a < array(1, 0)
a <=> array(1, NULL)
named_struct('x', i, 'y', s) = named_struct('x', 10, 'y', s)
named_struct('x', i, 'y', d) >= named_struct('x', 0, 'y', d)

i & 6 | id ^ 3
~i
shiftleft(i, 30)
shiftright(id * i, 1)
nvl2(s, i, id)
zeroifnull(m)
nullifzero(i)
nanvl(d, i)
string(int(m)) || bigint(i)
try_cast(d AS TINYINT)
try_cast(s AS DATE)
try_divide(m, i)
try_multiply(i, 250000000)
exp(i)
ln(d)
log(2, i)
log10(i) + log2(id) + pi()
CAST(at AS DOUBLE)
CAST(at AS DECIMAL(20,3))

lpad(s, 7, 'xyz')
rpad(i, id * 2)
repeat(s, i)
reverse(s)
initcap(s || 'TWO wORDS x-y')
ascii(s)
instr(s || '!', '!')
locate('a', s, 2)
translate(s, 'a🌊ß_', 'A!')
split_part(s, 'a', -1)
substring_index(s, 'a', 1)
substring_index(s || 'a.b', 'a', -2)
split(s, '[ a]')
regexp_replace(s, '(\\w)a', '<$1>')
regexp_extract(s, '(t)?(a.)', 2)
s REGEXP 'a'
'a_b%🌊' LIKE s || '%'
concat_ws('-', s, array('x', NULL, s))
md5(s)
sha1(s)
sha2(s, 256)
hex(i) || hex(s)
base64(repeat(s, 9))
octet_length(s)

array(i, 5)[0]
get(a, 1)
element_at(array(i, 5), -2)
try_element_at(a, 1)
array(named_struct('x', i))[0].x
map('k', i, 'l', 2)['k']
map_contains_key(map(id, s), 2)
map_keys(map_concat(map('b', i), map('a', id)))
map_values(map('b', i, 'a', 1))
coalesce(a, array())
CAST(a AS ARRAY<STRING>)
CAST(named_struct('x', i) AS STRUCT<y: BIGINT>)
array_contains(a, 2)
array_position(a, id)
array_remove(a, 1)
array_append(a, i)
array_prepend(a, 0)
a || array(id)
array_distinct(concat(a, a))
array_union(a, array(i, 1))
array_intersect(a, array(NULL, 1))
array_except(array(i, 1, NULL, i), a)
array_min(a) + array_max(array(i, 2))
sort_array(array(i, NULL, 3), false)
reverse(a)
array_join(array(s, NULL, 'x'), '+')

1 + day
add_months(day, 12)
last_day(at)
months_between(at, day)
make_date(2024, 2, int(id))
dateadd(day, 3)
date_diff(at, day)
timestampadd(QUARTER, i, at)
dateadd(HOUR, i, ntz)
timestampdiff(MONTH, day, at)
datediff(DAY, at, ntz)
timestamp_millis(i)
timestamp_seconds(id)
unix_millis(at)
unix_micros(at)
from_unixtime(i)
from_utc_timestamp(at, 'America/New_York')
to_utc_timestamp(at, '+05:30')
to_date(date_format(at, 'dd/MM/yyyy'), 'dd/MM/yyyy')
to_timestamp(date_format(at, 'yyyyMMdd HH:mm'), 'yyyyMMdd HH:mm')
