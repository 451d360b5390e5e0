"""A flow for each of the public Preppin' Data tasks in ../shared/prep, with the steps that an analyst would add.

Each function returns, for each expected file, the step whose table it is.
"""

from dataclasses import dataclass

SOLUTIONS = {}


@dataclass(eq=False)
class Step:
    type: str
    settings: dict
    inputs: tuple = ()

    def then(self, kind, /, *others, **settings):
        return Step(kind, settings, (self, *others))

    def formulas(self, formulas):
        return self.then("formula", formulas=[{"name": name, "formula": text} for name, text in formulas.items()])

    def where(self, formula):
        return self.then("filter", mode="formula", formula=formula)

    def rename(self, names):
        return self.then("select", columns=[{"name": old, "rename": new} for old, new in names.items()])

    def join(self, other, *keys, **settings):
        on = [key if isinstance(key, dict) else {"left": key[0], "right": key[1]} for key in keys]
        return self.then("join", other, on=on, **settings)

    def group(self, keys, **aggregations):
        return self.then("group_by", keys=keys, aggregations=[{"name": n, **a} for n, a in aggregations.items()])

    def window(self, functions, by=(), order=(), **settings):
        listed = [{"name": name, **function} for name, function in functions.items()]
        return self.then("window", functions=listed, partition_by=list(by), order_by=ordered(order), **settings)


def ordered(names):
    return [{"column": name.lstrip("-"), "order": "desc" if name[0] == "-" else "asc"} for name in names]


def of(function, column="", **settings):
    return {"function": function, "column": column, **settings}


def key(left, operator, right, **settings):
    return {"left": left, "operator": operator, "right": right, **settings}


def read(path, **settings):
    return Step("read", {"path": path, **settings})


def solves(task):
    return lambda solution: SOLUTIONS.setdefault(task, solution)


@solves("2020-01")
def subtotals():
    parts = read("*.csv").formulas(
        {
            "Number": 'split(regex_extract([Item], "^[0-9.]*[0-9]"), ".")',
            "Level": "list_length([Number])",
            "First": "[Number][1]",
            "Second": "[Number][2]",
        }
    )
    own_groups = {"has_own_groups": True, "partition_by": ["First", "Second"]}
    sums = parts.window({"Sum 1": of("sum", "Profit"), "Sum 2": of("sum", "Profit", **own_groups)}, by=["First"])
    formulas = {
        "Profit": "switch([Level], 1, [Sum 1], 2, [Sum 2], [Profit])",
        "Item": 'pad_left([Item], len([Item]) + 5 * ([Level] - 1), " ")',
    }
    return {"output-2020-01.csv": sums.formulas(formulas)}


@solves("2020-09")
def polls():
    results = (
        read("*.csv", null_values=["--"])
        .where('[Poll] != "RCP Average"')
        .then(
            "unpivot",
            index=["Poll", "Date", "Sample"],
            name_column="Candidate",
            value_column="Poll Results",
            drop_nulls=True,
        )
        .window(
            {
                "Rank": of("order_rank", ties="max"),
                "Best": of("max", "Poll Results"),
                "Second": of("nth", "Poll Results", position=2),
            },
            by=["Poll", "Date", "Sample"],
            order=["-Poll Results"],
        )
    )
    formulas = {
        "End": 'text_after([Date], " - ")',
        "End Date": 'to_date(concat([End], if starts_with([End], "12/") then "/2019" else "/2020" endif), "%m/%d/%Y")',
        "Sample Type": 'if ends_with([Sample], "RV") then "Registered Voter" else "Likely Voter" endif',
        "Spread from 1st to 2nd Place": "[Best] - [Second]",
    }
    return {"PD 2020 Wk 9 Output.csv": results.formulas(formulas)}


@solves("2020-11")
def boxes():
    counts = read("*.xlsx", sheet="Orders").formulas(
        {
            "Boxes of 120": "floor([Order Size] / 120)",
            "Boxes of 24": "floor(mod([Order Size], 120) / 24)",
            "Boxes of 6": "ceil(mod([Order Size], 24) / 6)",
        }
    )
    each_box = (
        counts.then("unpivot", index=["Order Number", "Order Size"], value_column="Last Box Per Box Size")
        .then("generate_rows", start="1", end_column="Last Box Per Box Size", keep_empty=False)
        .formulas(
            {
                "Box Size": 'to_integer(text_after([variable], "of "))',
                "Soaps in Box": "if [Box Size] = 6 then least(6, mod([Order Size], 24) - 6 * ([Number] - 1)) else [Box Size] endif",
            }
        )
        .window({"Box Number": of("row_number")}, by=["Order Number"], order=["-Soaps in Box"])
    )
    return {"PD 2020 Wk 11 Output - Boxes per Order.csv": counts, "PD 2020 Wk 11 Output - Soaps per Box.csv": each_box}


@solves("2021-01")
def bike_sales():
    spellings = {"Graval": "Gravel", "Gravle": "Gravel", "Mountaen": "Mountain", "Rood": "Road", "Rowd": "Road"}
    parts = [{"part": "quarter", "name": "Quarter"}, {"part": "day", "name": "Day of Month"}]
    sales = (
        read("*.csv")
        .then("filter", conditions=[{"column": "Order ID", "operator": "greater_than", "value": "10"}])
        .then("split_column", column="Store - Bike", delimiter=" - ")
        .then("replace_values", column="Bike", replacements=[{"old": a, "new": b} for a, b in spellings.items()])
        .then("date_parts", column="Date", parts=parts)
    )
    return {"PD 2021 Wk 1 Output.csv": sales}


@solves("2021-03")
def accessories():
    sales = (
        read("*.xlsx", sheet="*", sheet_column="Store")
        .then("unpivot", index=["Date", "Store"], headings="split", part_names=["Customer Type", "Product"])
        .then("date_parts", column="Date", parts=[{"part": "quarter", "name": "Quarter"}])
    )
    sold = {"Products Sold": of("sum", "value")}
    return {
        "Product Quarter Output.csv": sales.group(["Product", "Quarter"], **sold),
        "Store Customer Product Output.csv": sales.group(["Store", "Customer Type", "Product"], **sold),
    }


@solves("2021-08")
def karaoke():
    songs = (
        read("*.xlsx", sheet="Karaoke Choices")
        .formulas({"Date": 'date_round([Date], "1s")'})
        .window({"Before": of("lag", "Date")}, order=["Date"])
        .formulas({"Opens": "if date_diff_minutes([Date], [Before]) < 59 then 0 else 1 endif"})
        .window({"Session #": of("cum_sum", "Opens")}, order=["Date"])
        .window({"Song Order": of("row_number"), "Start": of("min", "Date")}, by=["Session #"], order=["Date"])
    )
    customers = read("*.xlsx", sheet="Customers").formulas({"Entry Time": 'date_round([Entry Time], "1s")'})
    booked = songs.join(customers, key("Start", "before", "Entry Time", tolerance="10 minutes"), how="left")
    return {"Karaoke Output.csv": booked}


@solves("2021-19")
def project_updates():
    updates = (
        read("*.xlsx", sheet="Project Schedule Updates")
        .then("text_to_rows", column="Commentary", separator=" [")
        .then(
            "split_column",
            column="Commentary",
            by="groups",
            pattern=r"(?P<P>\w+)/(?P<S>\w+?)s?-(?P<T>\w+)\](?P<Detail>.* (?P<O>\w+)\.)",
        )
        .formulas(
            {"Week": 'concat("Week ", [Week])', "Days Noted": 'to_integer(regex_extract([Detail], "([0-9]+) days"))'}
        )
    )
    lookups = {"Project": "P", "Sub-Project": "S", "Task": "T", "Owner": "O"}
    for name, code in lookups.items():
        table = read("*.xlsx", sheet=f"{name} Lookup Table")
        updates = updates.join(table, (code, "Abbreviation" if name == "Owner" else f"{name} Code"), ignore="case")
    return {"PD 2021 Wk 19 Output.csv": updates}


@solves("2021-26")
def rolling_week():
    revenue = read("*.csv")
    week = {"align": "centre", "each_side": 3, "unit": "day", "by": "Date"}
    functions = {
        "Rolling Week Total": of("rolling_sum", "Revenue", **week),
        "Rolling Week Avg": of("rolling_mean", "Revenue", **week),
    }
    with_all = revenue.then("union", revenue.formulas({"Destination": '"All"'}))
    result = with_all.window(functions, by=["Destination"]).then("unique", columns=["Destination", "Date"])
    return {"PD 2021 Wk 26 Output.csv": result}


@solves("2021-35")
def frames():
    def measured(sheet, longer, shorter):
        sides = {
            "Unit": """if contains([Size], '"') then 2.54 else 1 endif""",
            "A": 'to_number(regex_extract([Size], "^[0-9]+")) * [Unit]',
            "B": 'coalesce(to_number(regex_extract([Size], "x ([0-9]+)")) * [Unit], [A])',
            longer: "greatest([A], [B])",
            shorter: "least([A], [B])",
            f"{sheet} area": "[A] * [B]",
        }
        return read("*.xlsx", sheet=sheet).formulas(sides | ({"Frame": "[Size]"} if sheet == "Frames" else {}))

    fitting = measured("Pictures", "Max Side", "Min Side").join(
        measured("Frames", "Long", "Short"), key("Max Side", "at_most", "Long"), key("Min Side", "at_most", "Short")
    )
    return {"output-2021-35.csv": fitting.then("top_rows", by=ordered(["Frames area"]), groups=["Picture"])}


@solves("2021-39")
def paint_shop():
    lines = {"Bike Type": "Bike Type", "Batch Status": "Batch Status", "Name of Process Step": "Name of Process Stage"}
    formulas = {
        name: f'if [Data Parameter] = "{line}" then [Data Value] else null endif' for name, line in lines.items()
    }
    formulas |= {
        kind: f'if starts_with([Data Parameter], "{kind}") then to_number([Data Value]) else null endif'
        for kind in ("Target", "Actual")
    }
    formulas |= {"Datetime": "datetime([Date], to_time([Time]))", "Data Parameter": 'text_after([Data Parameter], " ")'}
    readings = (
        read("*.csv")
        .formulas(formulas)
        .window({name: of("forward_fill", name) for name in lines}, by=["Batch No."], order=["Datetime"])
        .where("is_not_empty(coalesce([Target], [Actual]))")
    )
    return {"2021 Week 39 Output.csv": readings}


@solves("2021-41")
def seasons():
    year = "to_integer(left([SEASON], 4))"
    level = 'switch([LEAGUE], "FL-CH", 0, "NAT-P", 5, to_integer(regex_extract([LEAGUE], "[0-9]")))'
    formulas = {
        "Season": 'concat([Year], "-", right(to_string([Year] + 1), 2))',
        "Special Circumstances": 'ifs([Year] = 1939, "Abandoned due to WW2", [Year] = 2021, "Incomplete", '
        'is_not_empty([LEAGUE]), "N/A", [Year] < 1939, "WW1", true, "WW2")',
        "POS": 'if [Special Circumstances] = "N/A" then [POS] else null endif',
        "Outcome": 'ifs([Next] < [Level], "Promoted", [Next] > [Level], "Relegated", [Next] = [Level], "Same League", true, "N/A")',
    }
    result = (
        read("*.csv")
        .formulas({"Year": year, "Level": level})
        .window({"Next": of("lead", "Level")}, order=["Year"])
        .then("fill_gaps", column="Year")
        .formulas(formulas)
        .rename({"LEAGUE": "League", "P_2": "Pts"})
    )
    return {"2021W41 Output.csv": result}


@solves("2021-42")
def fundraiser():
    days = (
        read("*.csv")
        .then("fill_gaps", column="Date", fill="previous")
        .then("record_id", name="Days into fund raising", offset=0)
        .formulas(
            {
                "Value raised per day": "[Total Raised to date] / [Days into fund raising]",
                "Date": "weekday_name([Date])",
            }
        )
        .window({"Avg raised per weekday": of("mean", "Value raised per day")}, by=["Date"])
    )
    return {"2021 Week 42 Output.csv": days}


@solves("2021-48")
def branches():
    formulas = {
        "Recorded Year": 'to_integer(text_after([variable], " "))',
        "Clean Measure names": 'split_part([Column 1], " (", 1)',
        "True Value": '[value] * switch(text_between([Column 1], "(", ")"), "k", 1000, "m", 1000000, 1)',
    }
    result = (
        read("*.xlsx", layout={"tables": "stack", "title_column": "Branch"})
        .then("unpivot", only="containing", containing="Year", keep_others=True, drop_nulls=True)
        .formulas(formulas)
    )
    return {"PD 2021 Wk 48 Output.csv": result}


@solves("2021-51")
def star_schema():
    lines = (
        read("*.csv", columns={"Unit Price": {"unit": "£"}})
        .then("split_column", column="OrderID", delimiter="-", names=["Store", "OrderID"])
        .formulas({"Returned": "if is_empty([Return State]) then 0 else 1 endif", "Sales": "[Unit Price] * [Quantity]"})
    )

    def dimension(name, keys, id, first, **aggregations):
        groups = lines.group([name, *keys], **{first: of("min", "Order Date")}, **aggregations)
        return groups.window({id: of("row_number")}, order=[first, name], ignore_case=True)

    stores = dimension("Store", [], "StoreID", "First Order")
    products = dimension("Product Name", ["Category", "Sub-Category", "Unit Price"], "ProductID", "First Sold")
    counts = {"Number of Orders": of("count_distinct", "OrderID"), "Share": of("mean", "Returned")}
    customers = dimension("Customer", [], "CustomerID", "First Order", **counts)
    facts = lines.join(stores, ("Store", "Store")).join(customers, ("Customer", "Customer"), suffix="_customer")
    return {
        "Store Dimension Table.csv": stores,
        "Product Dimension Table.csv": products,
        "Customer Dimension Table.csv": customers.formulas({"Return %": "round([Share], 2)"}),
        "Order Fact Table.csv": facts.join(products, ("Product Name", "Product Name")),
    }


@solves("2022-07")
def call_centre():
    def people(sheet):
        return read("PeopleData.xlsx", sheet=sheet)

    renamed = {name: f"Calls {name}" for name in ("Offered", "Answered", "Not Answered")}
    metrics = read("MetricData2021.xlsx", sheet="*", renamed=renamed).formulas(
        {"Month": 'to_date(concat("1 ", [Sheet], " 2021"), "%d %b %Y")'}
    )
    formulas = {
        "Agent Name": 'concat([last_name], ", ", [first_name])',
        "Leader Name": 'concat([last_name_right], ", ", [first_name_right])',
        "Not Answered Rate": "round([Calls Not Answered] / [Calls Offered], 3)",
        "Agent Avg Duration": "round([Total Duration] / [Calls Answered])",
        "Not Answered Percent < 5": "5",
        "Sentiment Score >= 0": "0",
        "Met Not Answered Rate": "[Not Answered Rate] < [Not Answered Percent < 5] / 100",
        "Met Sentiment Goal": "[Sentiment] >= [Sentiment Score >= 0]",
    }
    result = (
        people("People")
        .join(people("Leaders"), ("Leader 1", "id"))
        .join(people("Location"), ("Location ID", "Location ID"))
        .then("generate_rows", start="2021-01-01", end="2021-12-01", unit="month", name="Month Start Date")
        .join(metrics, ("id", "AgentID"), ("Month Start Date", "Month"), how="left")
        .formulas(formulas)
    )
    return {"Call center.csv": result}


@solves("2022-10")
def films():
    formulas = {
        "Link": r'regex_extract([DownloadData], "<a id=.movie-[^>]*>(.*?)</a>")',
        # The task's own table of codes has a plain space for a no-break one.
        "Movie": 'replace(html_decode(replace([Link], "&amp;", "&")), "\u00a0", " ")',
        "Categorisation": """text_between([DownloadData], 'title="[', "]")""",
        "Ranking": """ifs(contains([Categorisation], "Fewer"), 5, contains([Categorisation], "don't talk"), 4, """
        'contains([Categorisation], "only talk"), 3, contains([Categorisation], "dubious"), 2, true, 1)',
        "Pass/Fail": 'if [Ranking] <= 2 then "Pass" else "Fail" endif',
    }
    rated = read("*.xlsx", sheet="Webscraping").formulas(formulas)
    return {"Bechdel Test Output.csv": rated.then("top_rows", by=ordered(["-Ranking"]), groups=["Movie", "Year"])}


@solves("2022-21")
def key_metrics():
    formulas = {
        "Measure": "concat(left([Breakdown], 2), [Department], mid([Breakdown], 1, 99))",
        "Target": 'parse_number(replace([Target], ">", ""))',
    }
    result = (
        read(
            "*.xlsx",
            sheet="*",
            sheet_column="Shop",
            layout={"header": ["Department", "Target"], "title": "Key Metrics"},
        )
        .then("clean", which="list", columns=["Department", "Target"], fill="forward", trim=False)
        .where('starts_with([Breakdown], "%") or [Breakdown] = "# Received"')
        .then("unpivot", only="dates", keep_others=True, name_column="Date", drop_nulls=True, detect_types=True)
        .formulas(formulas)
        .then(
            "pivot",
            index=["Shop", "Date"],
            on="Measure",
            values="value",
            functions=["first"],
            name="{}",
            more=[of("first", "Target", name="Target - {}")],
        )
    )
    return {"2022W21 Output.csv": result}


@solves("2022-25")
def hotel_rooms():
    guests = read(
        "*.xlsx",
        sheet="Guests",
        null_values=["N/A"],
        renamed={"Adults": "Adults in Party", "Children": "Children in Party"},
    )
    rooms = read("*.xlsx", sheet="Hotel Rooms").then("clean", which="list", columns=["Children"], fill="zero")
    formulas = {
        "Wanted": 'split([Additional Requests], ", ")',
        "Has": 'regex_split(concat([Features], if contains([Features], "Near to lift") then "" else ",NOT Near to lift" endif), ", ?")',
        "Request Satisfaction %": "coalesce(round(100 * list_length(list_intersection([Wanted], [Has])) / list_length([Wanted])), 100)",
    }
    keys = key("Adults in Party", "at_most", "Adults"), key("Children in Party", "at_most", "Children")
    result = (
        guests.join(rooms, *keys, key("Double/Twin", "part_of", "Features"))
        .where('[Requires Accessible Room?] = "N" or contains([Features], "Accessible")')
        .formulas(formulas)
        .then("top_rows", by=ordered(["-Request Satisfaction %"]), groups=["Party"], ties=True)
        .window({"Most": of("max", "Adults in Party")}, by=["Room"])
        .where("[Adults] != 4 or [Adults in Party] = [Most]")
    )
    return {"2022W25 Output.csv": result}


@solves("2022-45")
def two_row_header():
    result = (
        read("*.xlsx")
        .then("unpivot", index=["Store"], headings="label_first", name_column="Month")
        .formulas({"Date": 'to_date(concat("1 ", [Month], " 2022"), "%d %b %Y")'})
    )
    return {"Week 45 Output.csv": result}


@solves("2022-47")
def prime_ministers():
    def day(text):
        return f'to_date(replace(trim({text}), "Present", "3 November 2022"), "%d %B %Y")'

    terms = read("Prime Ministers.xlsx").formulas(
        {
            "Start Date PM": day('split_part([Duration], "-", 1)'),
            "End Date PM": day('split_part([Duration], "-", 2)'),
            "Prime Ministers": 'regex_replace([Prime Ministers], "^Winston", "Sir Winston")',
        }
    )
    spells = read("Chelsea Managers.xlsx", null_values=["Present"]).formulas({"Name": 'split_part([Name], "[", 1)'})
    competitions = {"column": "Comp", "operator": "one_of", "values": ["League", "League Cup", "F.A. Cup", "Europe"]}
    matches = read("Chelsea Matches.csv").then("filter", conditions=[competitions])
    term, term_end = ["Prime Ministers", "Start Date PM", "End Date PM"], {"left_end": "End Date PM"}
    results = {
        f"Matches {result}": of("len", has_condition=True, condition=f'[Result] = "Match {result}"')
        for result in ("Won", "Lost", "Drawn")
    }
    result = (
        terms.join(spells, key("Start Date PM", "overlaps", "From", right_end="To", open_ended=True, **term_end))
        .group(term, **{"Chelsea Managers": of("count_distinct", "Name")})
        .join(matches, key("Start Date PM", "covers", "Date", **term_end), how="left")
        .group([*term, "Chelsea Managers"], Matches=of("count", "Result"), **results)
        .formulas({"Win %": "round([Matches Won] / [Matches], 2)"})
    )
    return {"Chelsea Managers per Prime Minister.csv": result}
