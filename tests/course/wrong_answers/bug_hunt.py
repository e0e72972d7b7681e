from amdgpu_lab.course.bugs import sink_copies

predict_the_damage = [(1, "does not store 1"), (2, "counter is scalar")]
hide_the_bug = [([9] * 64, "leave the loop together"), ([1000] + [1] * 63, "Which lanes of v4")]
fix_the_sink = [(sink_copies, "stores the wrong value"), (lambda function, log: None, "may sink")]
