"""Columns with the results that a user wants of them. The number is how many of the first results are typed."""

import datetime as dt

D, T = dt.date, dt.datetime
NAMES = ["Ann Lee", "Bartholomew Okafor", "Zoë van Dijk", "Li Wu"]
PEOPLE = {"first": ["Ann", "Bartholomew", "Li"], "last": ["Lee", "Okafor", "Wu"]}
DAYS = [D(2024, 3, 7), D(2023, 12, 21), D(2025, 1, 2)]

CASES = [
    (1, NAMES, ["Ann", "Bartholomew", "Zoë", "Li"]),
    (1, NAMES, ["ANN LEE", "BARTHOLOMEW OKAFOR", "ZOË VAN DIJK", "LI WU"]),
    (1, NAMES, ["Lee, A.", "Okafor, B.", "Dijk, Z.", "Wu, L."]),
    (1, ["Lee, Ann", "van Dijk, Zoë", "Wu, Li Na"], ["Ann Lee", "Zoë van Dijk", "Li Na Wu"]),
    (1, PEOPLE, ["ann.lee@acme.com", "bartholomew.okafor@acme.com", "li.wu@acme.com"]),
    (1, PEOPLE, ["AL", "BO", "LW"]),
    (1, PEOPLE, ["Dear Ann LEE", "Dear Bartholomew OKAFOR", "Dear Li WU"]),
    (1, ["ann.lee@acme.com", "bo.okafor@mail.co.uk", "li.wu@x.org"], ["Ann Lee", "Bo Okafor", "Li Wu"]),
    (1, ["ann.lee@acme.com", "bo@mail.co.uk", "li.wu@x.org"], ["acme.com", "mail.co.uk", "x.org"]),
    (1, ["York - Road", "Stoke-on-Trent - Mountain", "New York - Gravel"], ["Road", "Mountain", "Gravel"]),
    (1, ["Cost (k)", "Net profit (m)", "Staff (each)"], ["k", "m", "each"]),
    (1, ["Done in 12 days by AB.", "Took 3 people 140 days.", "7 days left"], ["12", "140", "7"]),
    (1, ["C:/data/2024/sales.csv", "/tmp/a.b.xlsx", "x/notes.txt"], ["sales.csv", "a.b.xlsx", "notes.txt"]),
    (1, ["5551234567", "2079460018", "8005550100"], ["(555) 123-4567", "(207) 946-0018", "(800) 555-0100"]),
    (1, ["(555) 123-4567", "207.946.0018", "800 555 0100"], ["5551234567", "2079460018", "8005550100"]),
    (1, ["  ann   LEE ", "bo okafor", "LI  WU"], ["Ann Lee", "Bo Okafor", "Li Wu"]),
    (1, ["Crème Brûlée Pot", "Tea", "Blue Mug"], ["creme-brulee-pot", "tea", "blue-mug"]),
    (1, ["AB-2024-0017", "XYZ-2023-0420", "Q-2022-1000"], ["2024", "2023", "2022"]),
    (1, [42, 7, 12345], ["00042", "00007", "12345"]),
    (1, [42, 7, 12345], ["INV-0042", "INV-0007", "INV-12345"]),
    (1, DAYS, ["7 March 2024", "21 December 2023", "2 January 2025"]),
    (1, DAYS, ["Thursday", "Thursday", "Thursday"]),
    (1, DAYS, ["Q1 2024", "Q4 2023", "Q1 2025"]),
    (1, DAYS, ["Mar 7th, 24", "Dec 21st, 23", "Jan 2nd, 25"]),
    (1, DAYS, ["2024-03-31", "2023-12-31", "2025-01-31"]),
    (1, [T(2024, 3, 7, 14, 5), T(2024, 3, 8, 9, 30), T(2024, 3, 9, 0, 1)], ["2:05 PM", "9:30 AM", "12:01 AM"]),
    (1, ["03/04/2024", "12/25/2023", "1/2/2025"], ["2024-03-04", "2023-12-25", "2025-01-02"]),
    (1, ["4th May 1979 – 28th November 1990", "2nd May 1997 – 27th June 2007"], ["1990-11-28", "2007-06-27"]),
    (1, [20240307, 20231221], ["07/03/2024", "21/12/2023"]),
    (1, [1234.5, 7.0, -98765.432], ["$1,234.50", "$7.00", "-$98,765.43"]),
    (1, [0.256, 1.0, 0.0349], ["25.6%", "100.0%", "3.5%"]),
    (1, [3.14159, 2.0, 10.567], ["3.14", "2.0", "10.57"]),
    (1, ["£1,200.50", "£3.00", "£45,000.00"], ["1200.5", "3.0", "45000.0"]),
    (1, {"price": [2.5, 10.0, 1.25], "count": [3, 2, 2]}, ["7.5", "20.0", "2.5"]),
    (1, {"city": ["Oslo", "Rome"], "day": DAYS[:2], "n": [3, 10]}, ["Oslo: 3 (Mar 2024)", "Rome: 10 (Dec 2023)"]),
    (2, ["Ann Lee", "Cher", "Bo van Dijk"], ["Ann", "Cher", "Bo"]),
    (2, ["31/01/2024", "March 5, 2023", "13/12/2020", "May 30, 1999"], ["2024-01-31", "2023-03-05", "2020-12-13", "1999-05-30"]),
    (1, {"a]${x}": ['say "hi" now', 'a "b c" d']}, ["${y} hi", "${y} b c"]),
    (1, ["Jan-24", "Nov-23"], ["2024-01-01", "2023-11-01"]),
    (1, ["firstName", "orderLineId"], ["first name", "order line id"]),
    (1, {"a": DAYS[:2], "b": [D(2024, 3, 19), D(2023, 12, 31)]}, ["12", "10"]),
    (2, {"f": ["Ann", "Bo", "Cy", "Di"], "m": ["May", None, "Jo", None]}, ["Ann May.", "Bo.", "Cy Jo.", "Di."]),
    (1, {"a": [30, 1, 2], "b": [120, 8, 3]}, ["25%", "13%", "67%"]),
    (1, ["The Matrix (1999)", "2001: A Space Odyssey (1968)"], ["1999: The Matrix", "1968: 2001: A Space Odyssey"]),
]  # fmt: skip
